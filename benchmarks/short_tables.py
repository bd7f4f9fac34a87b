"""Measures the CPU time of leagues that play few deals at each table, and how feedback grows with the entrants."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from arena.workers.pool import LocalPool
from benchmarks import leagues
from benchmarks.large_league import RepeatingPool
from benchmarks.season import simulate_a_night, submit
from tests.runs import ARENA, write

BARE_FORKS = """
import gc, os, sys
from arena.referee import host
from arena.sandbox.linux import syscalls
host.preload()
gc.freeze()
for _ in range(int(sys.argv[1])):
    os.waitpid(syscalls.fork() or os._exit(0), 0)
"""


def workloads(folder: Path) -> dict[str, Path]:
    def with_submissions(stem: str, bots: int, **keys: object) -> Path:
        (folder / stem / "inbox").mkdir(parents=True)
        submit(league := write(folder / stem, stem, seed=1, submissions="inbox", **keys), range(bots), night=1)
        return league

    night = {"format": "season", "max_games": 1000, "deals": 1}
    return {
        "a first night of 30 files that play at random": with_submissions("night", 30, **night),
        "the same with 30 copies of `random`": leagues.random_league(folder, "house", 30, **night),
        "a four-seat Swiss of 16 such files, 2 deals": with_submissions(
            "swiss", 16, format="swiss", players=4, deals=2
        ),
        "1,000 games between two such files": with_submissions("table", 2, deals=250),
    }


def seconds(arena: Path | str, league: Path) -> float:
    with tempfile.TemporaryDirectory() as results:
        return leagues.measure([arena, "run", league, "--workers", 2, "--results", results], league.parent).cpu


def tables(folder: Path, other: Path | None, rounds: int) -> None:
    print("| league | CPU seconds | over the last row | speed over the other install (lowest to highest) |")
    rows = {}
    for label, league in workloads(folder).items():
        pairs = [(seconds(ARENA, league), seconds(other, league) if other else 0) for _ in range(rounds)]
        rows[label] = median(ours for ours, _ in pairs), sorted(theirs / ours for ours, theirs in pairs)
    for label, (ours, ratios) in rows.items():
        speed = f"{median(ratios):.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})" if other else ""
        print(f"| {label} | {ours:.1f} | {ours / list(rows.values())[-1][0]:.1f} | {speed} |")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-P", "-c", BARE_FORKS, "2300"], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"\nThat night needs 2,300 processes. Bare forks take {sum(after[:2]) - sum(before[:2]):.1f} s.")


def feedback_cost(folder: Path, entrants: int, nights: int, games_each: int) -> tuple[float, float]:
    """Return the CPU seconds and the megabytes. Stored games are repeated in place of playing."""
    (folder / "inbox").mkdir(parents=True)
    league = write(folder, "term", format="season", submissions="inbox", max_games=entrants * games_each // 2)
    with LocalPool(1) as real:
        pool = RepeatingPool(real)
        for night in range(1, nights + 1):
            submit(league, range(0, entrants, 1 if night == 1 else 5), night)
            simulate_a_night(league, pool)
    cost = leagues.measure([ARENA, "feedback"], folder)
    files = (Path(parent, name) for parent, _, names in os.walk(folder / "feedback") for name in names)
    return cost.cpu, sum(file.stat().st_size for file in files) / 1e6


def feedback(folder: Path) -> None:
    print("\n| nights | entrants | CPU seconds | MB |")
    for nights in (1, 5):
        costs = {
            size: feedback_cost(folder / f"{nights}-{size}", size, nights, games_each=160) for size in (20, 200)
        }
        for size, (cpu, megabytes) in costs.items():
            print(f"| {nights} | {size} | {cpu:.1f} | {megabytes:.1f} |")
        print(f"| | ratio | {costs[200][0] / costs[20][0]:.1f} | {costs[200][1] / costs[20][1]:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("tables", "feedback"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--other", type=Path, help="the `arena` command of another install")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.part == "tables":
            tables(Path(folder), arguments.other, arguments.rounds)
        else:
            feedback(Path(folder))


if __name__ == "__main__":
    main()
