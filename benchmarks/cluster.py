"""Measures what a game costs the process that coordinates a Dask cluster."""

import tempfile
from pathlib import Path

from benchmarks import leagues
from tests.dask_cluster import Cluster

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        cluster.worker("one"), cluster.worker("two")
        short, long = (
            leagues.run(leagues.random_league(Path(folder), "fed", deals=deals), "--cluster", cluster.address)
            for deals in (500, 5500)
        )
    coordinator, worker = (long.cpu - short.cpu) / 20_000, 2 * (long.wall - short.wall) / 20_000
    print(f"A game costs the coordinator {coordinator * 1e6:.0f} µs and a worker {worker * 1e6:.0f} µs.")
