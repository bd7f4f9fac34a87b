"""Runs the installed `arena` command, and measures it from outside."""

import os
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.runs import ARENA, family, write


@dataclass
class Sample:
    seconds: float
    memory_mb: float
    open_files: int
    processes: int


@dataclass
class Cost:
    wall: float
    cpu: float
    """The CPU seconds of the command and of every process under it."""
    peak_mb: float
    """The peak memory of the largest process."""
    samples: list[Sample]


def random_league(folder: Path, stem: str, bots: int = 2, **keys: Any) -> Path:
    entrants = [{"name": f"random-{number}", "bot": "random"} for number in range(bots)]
    return write(folder, stem, seed=1, bots=entrants, **keys)


def _sample(root: int, seconds: float) -> Sample:
    sample = Sample(seconds, 0, 0, 0)
    for pid in family(root):
        try:
            words = Path(f"/proc/{pid}/smaps_rollup").read_text().split()
            sample.memory_mb += int(words[words.index("Pss:") + 1]) / 1024
            sample.open_files += len(os.listdir(f"/proc/{pid}/fd"))
            sample.processes += 1
        except (OSError, ValueError):
            continue
    return sample


def measure(command: list[Any], folder: Path, sample_every: float = 0) -> Cost:
    began, samples = time.perf_counter(), []
    process = subprocess.Popen(
        list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while not (ended := os.wait4(process.pid, os.WNOHANG if sample_every else 0))[0]:
        samples.append(_sample(process.pid, time.perf_counter() - began))
        time.sleep(sample_every)
    _, status, used = ended
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, samples)


def run(league: Path, *options: object, sample_every: float = 0) -> Cost:
    return measure([ARENA, "run", league, "--fresh", *options], league.parent, sample_every)


def database(league: Path) -> Path:
    return league.parent / "results" / league.stem / "league.sqlite"


def decisions(league: Path) -> int:
    with closing(sqlite3.connect(database(league))) as connection:
        return connection.execute("SELECT sum(length(moves)) / 2 FROM games").fetchone()[0]
