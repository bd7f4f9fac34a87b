"""The leaderboard page. It updates while a league runs."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from arena.cli.render.leaderboard import heading, lay_out_table
from arena.cli.terminal import shortened
from arena.cli.tui.bot import BotScreen
from arena.cli.tui.page import PAGE_BINDINGS, TabbedPage
from arena.cli.tui.widgets import Listing, Tabs
from arena.league.stored import StoredLeague
from arena.reports import leaderboard as text
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard

MAX_NAME_WIDTH_IN_REMARKS = 28


class StandingsPage(TabbedPage[Leaderboard]):
    BINDINGS: ClassVar[list[BindingType]] = [*PAGE_BINDINGS]
    auto_refreshes = True

    def body(self) -> ComposeResult:
        yield Tabs()
        yield Listing()
        yield Static(id="remarks")

    def read(self, league: StoredLeague) -> Leaderboard:
        return league.leaderboard(night=self.location.night)

    def draw(self, data: Leaderboard) -> None:
        scope, listing = self.show_tabs(data), self.query_one(Listing)
        self.write("heading", heading(data))
        if data.shown_tables:
            layout = lay_out_table(data, scope, listing.available_width)
            lines = layout.lines(lambda name: shortened(name, layout.name_width))
            listing.fill(layout.headings(), zip((row.bot for row in layout.rows), lines, strict=True))
        else:
            listing.fill([], [])
        verdicts = text.verdicts(data, scope) if data.shown_tables else [text.why_empty(data)]
        remarks = "\n".join([*verdicts, *text.footnotes(data.tables[scope]), *text.remarks(data)])
        for bot in sorted((row.bot for row in data.tables[scope]), key=len, reverse=True):
            remarks = remarks.replace(clean(bot), shortened(bot, MAX_NAME_WIDTH_IN_REMARKS))
        self.write("remarks", remarks)

    def on_data_table_row_selected(self, event: Listing.RowSelected) -> None:
        if self.data:
            self.app.push_screen(BotScreen(self.location, str(event.row_key.value), self.data))
