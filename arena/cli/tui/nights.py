"""The page that lists a season's nights. Each one opens its leaderboard."""

from rich.text import Text
from textual.app import ComposeResult

from arena.cli.terminal import shortened
from arena.cli.tui.page import Page
from arena.cli.tui.standings import StandingsPage
from arena.cli.tui.widgets import Line, Listing
from arena.league.stored import StoredLeague
from arena.reports.history import LeagueHistory, NightSummary
from arena.safe_text import clean
from arena.wording import count

HEADINGS = (">night", "began", ">games", ">bots", "leader", "first place")
OTHER_COLUMNS_WIDTH = 56


class NightsPage(Page[list[NightSummary]]):
    auto_refreshes = True

    def body(self) -> ComposeResult:
        yield Listing()

    def read(self, league: StoredLeague) -> list[NightSummary]:
        return LeagueHistory(league).nights

    def draw(self, data: list[NightSummary]) -> None:
        summary = f": {count(len(data), 'night')}, {count(sum(night.games for night in data), 'game')}"
        self.write("heading", Text.assemble((clean(self.location.folder.name), "bold"), summary))
        self.query_one(Listing).fill(HEADINGS, map(self._line, reversed(data)))

    def _line(self, night: NightSummary) -> Line:
        leader = shortened(night.leader, max(self.app.size.width - OTHER_COLUMNS_WIDTH, 10))
        number = str(night.number)
        return number, [
            number,
            night.began,
            f"{night.games:,}",
            str(night.entrants),
            leader,
            night.first_place_status,
        ]

    def on_data_table_row_selected(self, event: Listing.RowSelected) -> None:
        self.app.push_screen(StandingsPage(self.location._replace(night=int(str(event.row_key.value)))))
