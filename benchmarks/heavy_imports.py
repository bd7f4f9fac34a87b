"""A ladder of four bots that only import a heavy library, in this commit and in a release."""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

from benchmarks import leagues
from benchmarks.release import ROOT, install
from tests.runs import write

BOT = """
import os, {module}
from arena import Bot
MARK = os.urandom(4).hex()
class Heavy(Bot):
    def start(self, view): self.note(MARK) if hasattr(self, "note") else None
    def choose(self, view): return self.rng.choice(view.legal_moves)
"""
COUNT_IMPORTS = """
from pathlib import Path
from arena.store.reader import reading
with reading(Path("results/heavy")) as store:
    print(len({note.text for game in store.games() for note in game.notes}))
"""


def ladder(folder: Path, module: str, games: int) -> float:
    """CPU seconds, for the whole command."""
    (folder / "heavy.py").write_text(BOT.format(module=module))
    bots = [{"name": name, "file": "heavy.py"} for name in "abcd"]
    league = write(folder, "heavy", format="ladder", max_games=games, seed=1, bots=bots)
    return leagues.measure([folder / ".venv/bin/arena", "run", league, "--fresh", "--workers", 1], folder).cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", help="its commit")
    parser.add_argument("--library", default="torch", help="a requirement, for pip")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    module = re.match(r"\w+", arguments.library)[0]
    with tempfile.TemporaryDirectory() as scratch:
        then, now = Path(scratch, "release"), Path(scratch, "now")
        for commit, folder in ((arguments.release, then), (head, now)):
            install(commit, folder)
            subprocess.run([folder / ".venv/bin/pip", "install", "--quiet", arguments.library], check=True)
        print("| version | games | CPU seconds | over the release's | imports |\n|---|---|---|---|---|")
        released = ladder(then, module, 400)
        print(f"| release | 400 | {released:.1f} | 1 | |")
        for games in (400, 4000):
            seconds = ladder(now, module, games)
            imports = int(subprocess.check_output([now / ".venv/bin/python", "-P", "-c", COUNT_IMPORTS], cwd=now))
            print(f"| now | {games:,} | {seconds:.1f} | {seconds / released:.3f} | {imports} |")


if __name__ == "__main__":
    main()
