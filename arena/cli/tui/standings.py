"""The leaderboard, live while a league runs."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from arena.cli.render import leaderboard as drawing
from arena.cli.terminal import shortened
from arena.cli.tui.page import ELSEWHERE, TabbedPage
from arena.cli.tui.record import RecordPage
from arena.cli.tui.widgets import Line, Listing, Tabs
from arena.reports import words
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard
from arena.store.reader import Store

LONGEST_NAME_IN_A_REMARK = 28


class StandingsPage(TabbedPage[Leaderboard]):
    BINDINGS: ClassVar[list[BindingType]] = [*ELSEWHERE]
    follows = True

    def body(self) -> ComposeResult:
        yield Tabs()
        yield Listing()
        yield Static(id="remarks")

    def read(self, store: Store) -> Leaderboard:
        return self.place.board(store)

    def draw(self, data: Leaderboard) -> None:
        scope, listing = self.show_tabs(data), self.query_one(Listing)
        self.write("heading", drawing.heading(data))
        if data.shown:
            listing.fill(*_table(drawing.lay_out(data, scope, listing.room)))
        else:
            listing.fill([], [])
        verdicts = words.verdicts(data, scope) if data.shown else [words.why_empty(data)]
        marked = map(words.marked, filter(words.is_marked, data.tables[scope]))
        remarks = "\n".join([*verdicts, *marked, *words.remarks(data)])
        for bot in sorted((row["bot"] for row in data.tables[scope]), key=len, reverse=True):
            remarks = remarks.replace(clean(bot), shortened(bot, LONGEST_NAME_IN_A_REMARK))
        self.write("remarks", remarks)

    def on_data_table_row_selected(self, event: Listing.RowSelected) -> None:
        if self.data:
            self.app.push_screen(RecordPage(self.place, str(event.row_key.value), self.data))


def _table(layout: drawing.Layout) -> tuple[list[str], list[Line]]:
    has_bars, lines = bool(layout.bar_width), list[Line]()
    for row, cells, bar in zip(layout.rows, layout.numbers, layout.bars(), strict=True):
        place, rating, *rest = cells.values()
        name = Text(shortened(drawing.name_of(row), layout.name_width), "red" if row["faults"] else "")
        bar.align("left", layout.bar_width)
        lines.append((row["bot"], [place, name, rating, *[bar] * has_bars, *rest]))
    return layout.headings(), lines
