"""The page with the rounds and the bracket, as `arena rounds` draws them."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from arena.cli.render.leaderboard import title_line
from arena.cli.render.rounds import draw_rounds
from arena.cli.tui.page import Page
from arena.cli.tui.widgets import render_to_text
from arena.league.stored import StoredLeague
from arena.reports.rounds import RoundsReport, build_rounds


class RoundsPage(Page[RoundsReport]):
    auto_refreshes = True

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(id="meetings"))

    def read(self, league: StoredLeague) -> RoundsReport:
        return build_rounds(league)

    def draw(self, data: RoundsReport) -> None:
        width = self.app.size.width - 1
        self.write("heading", title_line(data.league, data.format, data.progress))
        self.write("meetings", render_to_text(draw_rounds(data, width), width))
