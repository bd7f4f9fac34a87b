"""The page that lists every entrant, even one that was rejected or has left."""

from rich.text import Text
from textual.app import ComposeResult

from arena.cli.terminal import shortened
from arena.cli.tui.bot import BotScreen
from arena.cli.tui.page import Page
from arena.cli.tui.widgets import Line, Listing
from arena.league.stored import StoredLeague
from arena.reports.listings import submission_statuses
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard
from arena.store.submissions import SubmissionStatus

HEADINGS = ("bot", ">version", "state", "problem with its latest submission")
MAX_NAME_WIDTH = 20
OTHER_COLUMNS_WIDTH = 48


class EntrantsPage(Page[tuple[list[SubmissionStatus], Leaderboard]]):
    def body(self) -> ComposeResult:
        yield Listing()

    def read(self, league: StoredLeague) -> tuple[list[SubmissionStatus], Leaderboard]:
        return submission_statuses(league.store), league.leaderboard()

    def draw(self, data: tuple[list[SubmissionStatus], Leaderboard]) -> None:
        statuses, board = data
        self.write("heading", Text.assemble((clean(board.name), "bold"), ": every entrant, problems first"))
        self.query_one(Listing).fill(
            HEADINGS, map(self._line, sorted(statuses, key=lambda status: not status.reason))
        )

    def _line(self, status: SubmissionStatus) -> Line:
        problem = Text(clean(status.reason.partition("\n")[0]), "red")
        problem.truncate(max(self.app.size.width - OTHER_COLUMNS_WIDTH, 20), overflow="ellipsis")
        return status.bot, [shortened(status.bot, MAX_NAME_WIDTH), str(status.version or ""), status.state, problem]

    def on_data_table_row_selected(self, event: Listing.RowSelected) -> None:
        if self.data:
            location = self.location._replace(night=None)
            self.app.push_screen(BotScreen(location, str(event.row_key.value), self.data[1]))
