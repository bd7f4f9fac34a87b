"""The page that lists one bot's games, with filters."""

from collections.abc import Iterable
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Label, Select

from arena.cli.terminal import shortened
from arena.cli.tui.page import Location, Page
from arena.cli.tui.replay import ReplayPage
from arena.cli.tui.widgets import Listing
from arena.league.stored import StoredLeague
from arena.reports.game_list import FAULTS, RESULTS, GameFilter, GameList, GameListRow
from arena.reports.leaderboard import title_of
from arena.reports.rounds import MatchSummary
from arena.safe_text import clean
from arena.wording import count

ROWS_PER_PAGE = 200
"""A long list grows by this many as its end comes into view."""
HEADINGS = (">id", "game", ">seat", "against", "result", "fault")
OTHER_COLUMNS_WIDTH = 52


class GamesPage(Page[GameList]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "choose('opponent')", "opponent"),
        Binding("w", "choose('result')", "won or lost"),
        Binding("f", "choose('fault')", "fault"),
        Binding("g", "choose('game')", "game"),
    ]
    AUTO_FOCUS = "Listing"

    def __init__(self, location: Location, bot: str, wanted: GameFilter, match: MatchSummary | None = None) -> None:
        super().__init__(location)
        self._bot, self._wanted, self._match = bot, wanted, match
        self._rows: Any = ()
        self._has_choices = False

    def body(self) -> ComposeResult:
        with Horizontal(id="filters"):
            for name in GameFilter._fields:
                yield Vertical(Label(name), Select[str]([], prompt="any", compact=True, id=name))
        yield Listing()

    def on_mount(self) -> None:
        self.watch(self.query_one(Listing), "scroll_y", self._load_more_rows, init=False)

    def read(self, league: StoredLeague) -> GameList:
        return GameList(
            league.store, self._bot, league.night(self.location.night), self._match.round if self._match else None
        )

    def draw(self, data: GameList) -> None:
        if not self._has_choices:
            self._has_choices = True
            opponents = {*data.opponents(), self._wanted.opponent} - {""}  # The wanted one may never have met it.
            self._set_choices("opponent", ((clean(name), name) for name in sorted(opponents, key=str.casefold)))
            self._set_choices("result", zip(RESULTS, RESULTS, strict=True))
            self._set_choices("fault", zip(FAULTS, FAULTS, strict=True))
            self._set_choices("game", ((title_of(game), game) for game in data.games.game_ids))
        self._list(data, keeps_position=True)

    def _set_choices(self, name: str, choices: Iterable[tuple[str, str]]) -> None:
        select, options = self.query_one(f"#{name}", Select), [(Text(label), value) for label, value in choices]
        with select.prevent(Select.Changed):
            select.set_options(options)
            if (value := getattr(self._wanted, name)) in (value for _, value in options):
                select.value = value

    def _list(self, data: GameList, keeps_position: bool) -> None:
        listing, self._rows = self.query_one(Listing), data.matching(self._wanted)
        title = f", {clean(self._match.title)}" if self._match else ""
        summary = f"{title}: {len(self._rows):,} of {count(len(data.games), 'game')}, the latest first"
        name = shortened(self._bot, max(self.app.size.width - len(summary), 12))
        self.write("heading", Text.assemble((name, "bold"), summary))
        shown = max(listing.row_count * keeps_position, ROWS_PER_PAGE)
        listing.fill(HEADINGS, map(self._cells, data.rows(self._rows[:shown])), keeps_position)

    def _cells(self, line: GameListRow) -> tuple[str, list[str]]:
        each = max(self.app.size.width - OTHER_COLUMNS_WIDTH, 20) // len(line.opponents)
        against = ", ".join(shortened(name, each - 1) for name in line.opponents)
        return str(line.id), [str(line.id), title_of(line.game), str(line.seat), against, line.result, line.fault]

    def _load_more_rows(self) -> None:
        listing = self.query_one(Listing)
        if self.data and listing.scroll_y + 2 * listing.size.height >= listing.row_count:
            listing.extend(map(self._cells, self.data.rows(self._rows[listing.row_count :][:ROWS_PER_PAGE])))

    def action_choose(self, name: str) -> None:
        self.query_one(f"#{name}", Select).focus().action_show_overlay()

    def on_select_changed(self, event: Select.Changed) -> None:
        if self.data:
            value = event.value if isinstance(event.value, str) else ""
            self._wanted = self._wanted._replace(**{str(event.select.id): value})
            self._list(self.data, keeps_position=False)

    def on_descendant_focus(self) -> None:
        """The keys go back to the list as soon as a menu closes."""
        self.call_after_refresh(self._leave_a_closed_menu)

    def _leave_a_closed_menu(self) -> None:
        if isinstance(self.focused, Select) and not self.focused.expanded:
            self.query_one(Listing).focus()

    def on_data_table_row_selected(self, event: Listing.RowSelected) -> None:
        self.app.push_screen(ReplayPage(self.location, int(str(event.row_key.value))))
