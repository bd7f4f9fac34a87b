"""Measures long leagues: memory over time (`soak`), resuming (`kills`), and reading many games (`million`)."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import leagues
from tests.runs import ARENA, kill_and_resume, write

LARGE_LEAGUES = {
    "100,000 games of 20 bots": ["100000"],
    "1,000,000 games of 20 bots": ["1000000"],
    "100,000 four-seat games of 30 bots, unfinished": ["100000", "--four-seats"],
}


def soak(folder: Path) -> None:
    """Play 200,000 games. Memory is the proportional set size, summed over the processes."""
    samples = leagues.run(leagues.random_league(folder, "soak", 5, deals=5000), sample_every=0.5).samples
    print("| fifth of the run | memory, MB | open files | processes |\n|---|---|---|---|")
    for fifth in range(5):
        part = samples[fifth * len(samples) // 5 : (fifth + 1) * len(samples) // 5]
        columns = ([getattr(sample, name) for sample in part] for name in ("memory_mb", "open_files", "processes"))
        print(f"| {fifth + 1} | {' | '.join(f'{median(own):.0f} (most {max(own):.0f})' for own in columns)} |")


def kills(folder: Path) -> None:
    bots = ["random", "greedy", "tactician", {"name": "r2", "bot": "random"}, {"name": "g2", "bot": "greedy"}]
    for form in ("round-robin", "swiss", "knockout", "ladder"):
        keys = {"deals": 5, "max_games": 600} if form == "ladder" else {"deals": 25}
        league = write(folder, form, seed=1, bots=bots, format=form, **keys)
        print(f"{form}: 25 kills over {kill_and_resume(league, 25, 1)} leagues; every export was identical")


def million(folder: Path) -> None:
    def seconds(*command: object) -> float:
        return median(leagues.measure(list(command), folder).wall for _ in range(5))

    print(
        "| league | `leaderboard`, s | over `import numpy` | `show`, s | `balance`, s | `export`, s | its peak MB |"
    )
    print("|---|---|---|---|---|---|---|")
    for name, arguments in LARGE_LEAGUES.items():
        # In a process of its own, since a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, "-m", "benchmarks.large_league", folder, *arguments], check=True)
        bot = json.loads(subprocess.check_output([ARENA, "leaderboard", "--format", "json"], cwd=folder))[0]["bot"]
        board, bare = seconds(ARENA, "leaderboard"), seconds(sys.executable, "-c", "import numpy")
        others = f"{seconds(ARENA, 'show', bot):.2f} | {seconds(ARENA, 'balance'):.2f}"
        export = leagues.measure([ARENA, "export"], folder)
        print(
            f"| {name} | {board:.2f} | {board / bare:.1f} | {others} | {export.wall:.1f} | {export.peak_mb:.0f} |"
        )


if __name__ == "__main__":
    jobs = {"soak": soak, "kills": kills, "million": million}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    with tempfile.TemporaryDirectory() as scratch:
        jobs[parser.parse_args().job](Path(scratch))
