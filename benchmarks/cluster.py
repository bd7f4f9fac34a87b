"""A Dask cluster on loopback, and what a game costs the one process that feeds it."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Self

from benchmarks import leagues

DASK = str(Path(sys.executable).with_name("dask"))


class Cluster:
    def __init__(self, folder: Path, env: dict[str, str] | None = None) -> None:
        self._options, self._processes = {"cwd": folder, "env": env, "stderr": subprocess.DEVNULL}, []
        scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        path = folder / "scheduler.json"
        while not (path.exists() and path.read_text()) and scheduler.poll() is None:
            time.sleep(0.05)
        self.address = json.loads(path.read_text())["address"]

    def _start(self, *arguments: str) -> subprocess.Popen:
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        self._processes.append(subprocess.Popen([DASK, *arguments, *local], **self._options))
        return self._processes[-1]

    def worker(self, name: str) -> subprocess.Popen:
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny", "--name", name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
            process.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        cluster.worker("one"), cluster.worker("two")
        short, long = (
            leagues.run(leagues.random_league(Path(folder), "fed", deals=deals), "--cluster", cluster.address)
            for deals in (500, 5500)
        )
    coordinator, worker = (long.cpu - short.cpu) / 20_000, 2 * (long.wall - short.wall) / 20_000
    print(f"A game costs the coordinator {coordinator * 1e6:.0f} µs and a worker {worker * 1e6:.0f} µs.")
