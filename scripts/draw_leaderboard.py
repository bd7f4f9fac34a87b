"""Plays tournaments/quick.toml, and draws its leaderboard as docs/leaderboard.svg for the README."""

import io
import re
import tempfile
from pathlib import Path

from rich.console import Console

from arena.cli.drawing.leaderboard import draw
from arena.league import file
from arena.league.running import Observer, run_league
from arena.workers.pool import LocalPool

ROOT = Path(__file__).parent.parent

with tempfile.TemporaryDirectory() as results, LocalPool() as pool:
    board = run_league(file.load(ROOT / "tournaments/quick.toml", print), Path(results), pool, Observer()).board
console = Console(record=True, width=80, file=io.StringIO(), markup=False, highlight=False)
console.print(draw(board, console.width))
picture = console.export_svg(title="arena run tournaments/quick.toml")
(ROOT / "docs/leaderboard.svg").write_text(re.sub(r"(?s)@font-face \{.*?\}\s*", "", picture))  # No web fonts.
