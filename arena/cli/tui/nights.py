"""A league's nights, from which the leaderboard after any of them is opened."""

from rich.text import Text
from textual.app import ComposeResult

from arena.cli.terminal import shortened
from arena.cli.tui.page import Page
from arena.cli.tui.standings import StandingsPage
from arena.cli.tui.widgets import Line, Listing
from arena.reports.term import NightLine, term
from arena.safe_text import clean
from arena.store.reader import Store
from arena.wording import count

HEADINGS = (">night", "began", ">games", ">bots", "leader", "first place")
OTHER_COLUMNS_WIDTH = 56


class NightsPage(Page[list[NightLine]]):
    follows = True

    def body(self) -> ComposeResult:
        yield Listing()

    def read(self, store: Store) -> list[NightLine]:
        return list(term(store))

    def draw(self, data: list[NightLine]) -> None:
        extent = f": {count(len(data), 'night')}, {count(sum(night.games for night in data), 'game')}"
        self.write("heading", Text.assemble((clean(self.place.folder.name), "bold"), extent))
        self.query_one(Listing).fill(HEADINGS, map(self._line, reversed(data)))

    def _line(self, night: NightLine) -> Line:
        leader = shortened(night.leader, max(self.app.size.width - OTHER_COLUMNS_WIDTH, 10))
        number = str(night.number)
        return number, [number, night.began, f"{night.games:,}", str(night.entrants), leader, night.remark]

    def on_data_table_row_selected(self, event: Listing.RowSelected) -> None:
        self.app.push_screen(StandingsPage(self.place._replace(night=int(str(event.row_key.value)))))
