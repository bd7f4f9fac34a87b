"""A Dask cluster on loopback."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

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
