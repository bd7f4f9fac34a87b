"""The page with the bracket and the matches. Each bot of a match has a row, which opens its games there."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from arena.cli.render.leaderboard import title_line
from arena.cli.render.rounds import draw_bracket, draw_notes, match_lines
from arena.cli.terminal import shortened
from arena.cli.tui.games import GamesPage
from arena.cli.tui.page import MORE, Location, Page
from arena.cli.tui.widgets import Line, Listing, render_to_text
from arena.league.stored import StoredLeague
from arena.reports.game_list import GameFilter
from arena.reports.rounds import MatchSummary, RoundsReport, build_rounds

MAX_TITLE_WIDTH = 14
OTHER_COLUMNS_WIDTH = 60


class RoundsPage(Page[RoundsReport]):
    BINDINGS: ClassVar[list[BindingType]] = [MORE]
    AUTO_FOCUS = "Listing"
    auto_refreshes = True

    def __init__(self, location: Location) -> None:
        super().__init__(location)
        self._rows: list[tuple[MatchSummary, str | None]] = []

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(id="tree"), id="summary")
        yield Listing()

    def read(self, league: StoredLeague) -> RoundsReport:
        return build_rounds(league)

    def draw(self, data: RoundsReport) -> None:
        width = self.app.size.width - 1
        self.write("heading", title_line(data.league, data.format, data.progress))
        tree = render_to_text([*draw_bracket(data, width), *draw_notes(data)], width)
        self.write("tree", tree[1:] if tree.plain.startswith("\n") else tree)
        byes_last = sorted(data.matches, key=lambda match: (match.round, match.is_bye))
        self._rows = [(match, bot) for match in byes_last for bot in match.bots]
        lines: list[Line] = []
        for match in byes_last:
            title = shortened(match.title, MAX_TITLE_WIDTH)
            for index, cells in enumerate(match_lines(match, max(width - OTHER_COLUMNS_WIDTH, 12))):
                lines.append((str(len(lines)), [Text("" if index else title), *cells]))
        points = "points = total" if any(match.points for match in data.matches) else ""
        self.query_one(Listing).fill(["round", "bot", ">score", points, ""], lines)

    def on_data_table_row_selected(self, event: Listing.RowSelected) -> None:
        match, bot = self._rows[event.cursor_row]
        if bot and match.games:
            self.app.push_screen(GamesPage(self.location, bot, GameFilter(), match))
