"""Long leagues: `soak`, `kills` and `million`."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import leagues
from tests.runs import ARENA, kill_and_resume, write


def soak(folder: Path) -> None:
    """200,000 games. Memory is the proportional set size, summed over the processes."""
    samples = leagues.run(leagues.random_league(folder, "soak", 5, deals=5000), sample_every=0.5).samples
    print("| fifth of the run | memory, MB | open files | processes |\n|---|---|---|---|")
    for fifth in range(5):
        part = samples[fifth * len(samples) // 5 : (fifth + 1) * len(samples) // 5]
        columns = ([getattr(sample, name) for sample in part] for name in ("memory_mb", "open_files", "processes"))
        print(f"| {fifth + 1} | {' | '.join(f'{median(own):.0f} (most {max(own):.0f})' for own in columns)} |")


def kills(folder: Path) -> None:
    bots = ["random", "greedy", "tactician", {"name": "r2", "bot": "random"}, {"name": "g2", "bot": "greedy"}]
    for form in ("round-robin", "swiss"):
        league = write(folder, form, seed=1, bots=bots, format=form, deals=25)
        print(f"{form}: 25 kills over {kill_and_resume(league, 25, 1)} leagues; every export was identical")


def million(folder: Path) -> None:
    print("| games | `leaderboard`, s | over `import numpy` | `export`, s | its peak MB |\n|---|---|---|---|---|")
    for games in (100_000, 1_000_000):
        # In a process of its own, since a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, "-m", "benchmarks.large_league", folder, str(games)], check=True)
        board = median(leagues.measure([ARENA, "leaderboard"], folder).wall for _ in range(5))
        bare = median(leagues.measure([sys.executable, "-c", "import numpy"], folder).wall for _ in range(5))
        export = leagues.measure([ARENA, "export"], folder)
        print(f"| {games:,} | {board:.2f} | {board / bare:.1f} | {export.wall:.1f} | {export.peak_mb:.0f} |")


if __name__ == "__main__":
    jobs = {"soak": soak, "kills": kills, "million": million}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    with tempfile.TemporaryDirectory() as scratch:
        jobs[parser.parse_args().job](Path(scratch))
