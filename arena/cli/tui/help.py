"""The help page: every key, and the leaderboard's legend and remarks."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from arena.cli.render.leaderboard import legend_text
from arena.cli.tui.page import Page
from arena.cli.tui.widgets import render_to_text
from arena.reports.leaderboard import fault_counts_text, remarks
from arena.standings.leaderboard import Leaderboard

KEYS = {
    "Everywhere": {
        "enter": "Open the chosen row. So does a second click on it.",
        "esc, q": "Go back; quit.",
        "l, c, r, n": "The leaderboard, crosstable, rounds and nights, where the league has them.",
        "e": "Every entrant, with those that were rejected or have left.",
        "m": "More of the text or the bracket above a list.",
        "g": "Another game's table.",
    },
    "In a list of games": {"o, w, f, g": "Choose an opponent, a result, a fault or a game."},
    "In a replay": {
        "← →, ↑ ↓": "Step by move, or by turn.",
        "home, end": "The first decision, and the end. Or click on the line below the table.",
        "t": "The next turning point, which is marked ◆ on that line.",
        "space": "Play, or pause.",
        "s": "Watch as the next seat. The winning chances always use every hand.",
        "page up, down": "Scroll the cards, notes or events that do not fit.",
    },
}


class HelpPage(Page[Leaderboard]):
    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(id="words"))

    def draw(self, data: Leaderboard) -> None:
        self.write("heading", Text("Help", "bold"))
        self.write("words", render_to_text(_parts(data), self.app.size.width - 1))


def _parts(board: Leaderboard) -> Iterator[RenderableType]:
    for title, keys in KEYS.items():
        grid = Table.grid(padding=(0, 2))
        grid.add_column(width=13, style="green")
        for key, meaning in keys.items():
            grid.add_row(key, meaning)
        yield from (Text(f"\n{title}", "bold"), grid)
    if board.shown_tables:
        yield from (Text("\nThe leaderboard", "bold"), legend_text(board, has_bars=True))
    yield from remarks(board)
    yield from map(fault_counts_text, board.faults)
