"""This commit beside a release, each installed from a new clone by its own README's first command."""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks import leagues, peers

ROOT = Path(__file__).parent.parent
GAMES = ("four-armies", "reinforcements")
BATCHES = 100
JOBS = {
    "view": "a view, with its hand, table and legal moves read",
    "first-view": "the same, as the first view of a copied state",
    "encode": "a view and its `encode()`",
    "playout": "a `playout` of a whole game",
}


def install(commit: str, folder: Path) -> float:
    """Gives the seconds from the clone to the leaderboard, with nothing cached."""
    shutil.rmtree(folder, ignore_errors=True)
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=folder, check=True)
    command = re.search(r"^python3 -m venv.*", (folder / "README.md").read_text(encoding="utf-8"), re.M)[0]
    uncached = os.environ | {"PIP_NO_CACHE_DIR": "1", "UV_NO_CACHE": "1"}
    began = time.perf_counter()
    subprocess.run(command, shell=True, cwd=folder, env=uncached, check=True, capture_output=True)
    return time.perf_counter() - began


def forward_model(folders: list[Path], game: str, job: str) -> list[list[float]]:
    """The versions take turns at the same short batches, since a host's speed can change within a second."""
    script = Path(__file__).with_name("forward_model.py")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ExitStack() as stack:
        commands = ([folder / ".venv/bin/python", "-P", script] for folder in folders)
        versions = [stack.enter_context(subprocess.Popen(command, text=True, **pipes)) for command in commands]
        for version in versions:
            os.sched_setaffinity(version.pid, {min(os.sched_getaffinity(0))})
        return [[ask(version, f"{game} {job} {seed}") for version in versions] for seed in range(BATCHES)]


def ask(version: subprocess.Popen, line: str) -> float:
    print(line, file=version.stdin, flush=True)
    return float(version.stdout.readline())


def league(folder: Path, game: str, deals: int) -> float:
    """CPU microseconds a decision, for the whole command."""
    file = leagues.random_league(folder, game, games=[game], deals=deals)
    cost = leagues.measure([folder / ".venv/bin/arena", "run", file, "--fresh", "--workers", 1], folder)
    return cost.cpu / leagues.decisions(file) * 1e6


def row(game: str, job: str, pairs: list[list[float]], unit: str = "µs") -> None:
    then, now = map(median, zip(*pairs, strict=True))
    ratios = sorted(before / after for before, after in pairs)
    middle = f"{median(ratios):.2f} ({ratios[len(ratios) // 4]:.2f} to {ratios[-1 - len(ratios) // 4]:.2f})"
    print(f"| {game} | {job} | {then:.1f} {unit} | {now:.1f} {unit} | {middle} |", flush=True)


def compare(folders: list[Path], rounds: int, deals: int) -> None:
    for game in GAMES:
        for job, words in JOBS.items():
            row(game, words, forward_model(folders, game, job))
    trips = []
    for game in GAMES:
        row(game, "a decision in a league", [[league(f, game, deals) for f in folders] for _ in range(rounds)])
        trips += [1e6 / peers.pipe(0.5) for _ in range(rounds)]
    print(f"\nA bare pipe round trip takes {median(trips):.1f} µs.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", help="its commit")
    parser.add_argument("--installs", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--deals", type=int, default=3000)
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    print("| game | job | release | now | times as fast (quartiles) |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, name) for name in ("release", "now")]
        installs = [list(map(install, (arguments.release, head), folders)) for _ in range(arguments.installs)]
        row("", "the README's first command", installs, unit="s")
        compare(folders, arguments.rounds, arguments.deals)


if __name__ == "__main__":
    main()
