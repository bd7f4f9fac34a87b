"""Measures `arena browse` and `arena publish` on large leagues, the CPU that `browse` takes, and replay sizes."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import median

import pexpect

from arena.games import DEFAULT_GAMES
from benchmarks import leagues
from tests.runs import ARENA, write

ROUNDS = 5
WATCHED_SECONDS = 40


def open_in_terminal(folder: Path, command: str) -> tuple[pexpect.spawn, float]:
    """Start the command in a terminal. Return the terminal, and the seconds until the table appeared."""
    began = time.perf_counter()
    terminal = pexpect.spawn(ARENA, [command], cwd=folder, env={"TERM": "xterm-256color", "LANG": "C.UTF-8"})
    terminal.expect("First place")
    return terminal, time.perf_counter() - began


def seconds_to_open(folder: Path, command: str) -> float:
    terminal, seconds = open_in_terminal(folder, command)
    terminal.close(force=True)
    return seconds


def large_leagues(folder: Path) -> None:
    print("| games | `leaderboard`, s | `browse`, s | ratio | `publish`, s | its peak MB | the site, MB |")
    for games in (100_000, 1_000_000):
        subprocess.run([sys.executable, "-m", "benchmarks.large_league", folder, str(games)], check=True)
        times = [[seconds_to_open(folder, command) for command in ("leaderboard", "browse")] for _ in range(ROUNDS)]
        plain, reader = map(median, zip(*times, strict=True))
        cost = leagues.measure([ARENA, "publish", "--out", "site"], folder)
        size = sum(path.stat().st_size for path in (folder / "site").rglob("*.*")) / 1e6
        opening = f"{plain:.2f} | {reader:.2f} | {reader / plain:.2f}"
        print(f"| {games:,} | {opening} | {cost.wall:.1f} | {cost.peak_mb:.0f} | {size:.1f} |", flush=True)


def replay_sizes(folder: Path) -> None:
    """Copies of `champion` at four seats play the longest games."""
    print("| game | seats | median replay, kB | largest, kB |")
    for game, seats in product(DEFAULT_GAMES, (2, 4)):
        bots = [{"name": f"bot{seat}", "bot": "champion", "settings": {"effort": 40}} for seat in range(seats)]
        league = write(folder, f"{game}-{seats}", games=game, players=seats, deals=8, seed=15, bots=bots)
        for arguments in (["run", league], ["publish", league, "--replays", "99"]):
            subprocess.run([ARENA, *arguments], cwd=folder, check=True, capture_output=True)
        sizes = [path.stat().st_size / 1000 for path in (folder / "site/games").iterdir()]
        print(f"| {game} | {seats} | {median(sizes):.0f} | {max(sizes):.0f} |", flush=True)


def cpu_ticks(pid: int) -> int:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]))


def beside_a_run(folder: Path) -> None:
    league = leagues.random_league(folder, "running", 30, deals=5000)
    with subprocess.Popen(
        [ARENA, "run", league], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        time.sleep(10)
        reader, _ = open_in_terminal(folder, "browse")
        before = cpu_ticks(reader.pid)
        reader.expect(pexpect.TIMEOUT, timeout=WATCHED_SECONDS)
        share = (cpu_ticks(reader.pid) - before) / os.sysconf("SC_CLK_TCK") / WATCHED_SECONDS
        reader.close(force=True)
        run.terminate()
    print(f"Following a run of 30 bots takes {share:.1%} of one core.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        large_leagues(Path(scratch))
        beside_a_run(Path(scratch))
        replay_sizes(Path(scratch))
