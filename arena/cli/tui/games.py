"""One bot's games, with filters."""

from collections.abc import Iterable
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Label, Select

from arena.cli.terminal import shortened
from arena.cli.tui.page import Page, Place
from arena.cli.tui.replay import ReplayPage
from arena.cli.tui.widgets import Listing
from arena.reports.game_list import FAULTS, RESULTS, Filter, GameList, Line
from arena.reports.words import title_of
from arena.safe_text import clean
from arena.store.reader import Store
from arena.wording import count

AT_A_TIME = 200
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

    def __init__(self, place: Place, bot: str, wanted: Filter) -> None:
        super().__init__(place)
        self._bot, self._wanted = bot, wanted
        self._rows: Any = ()
        self._has_choices = False

    def body(self) -> ComposeResult:
        with Horizontal(id="filters"):
            for name in Filter._fields:
                yield Vertical(Label(name), Select[str]([], prompt="any", compact=True, id=name))
        yield Listing()

    def on_mount(self) -> None:
        self.watch(self.query_one(Listing), "scroll_y", self._grow, init=False)

    def read(self, store: Store) -> GameList:
        following = store.night(self.place.night + 1) if self.place.night else None
        games = store.outcomes(0, following and following.start.block)
        return GameList(games.without(store.disqualified_on(self.place.night)), [self._bot])

    def draw(self, data: GameList) -> None:
        if not self._has_choices:
            self._has_choices = True
            opponents = {*data.opponents(), self._wanted.opponent} - {""}  # The wanted one may never have met it.
            self._offer("opponent", ((clean(name), name) for name in sorted(opponents, key=str.casefold)))
            self._offer("result", zip(RESULTS, RESULTS, strict=True))
            self._offer("fault", zip(FAULTS, FAULTS, strict=True))
            self._offer("game", ((title_of(game), game) for game in data.games.game_ids))
        self._list(data, keeps_its_place=True)

    def _offer(self, name: str, choices: Iterable[tuple[str, str]]) -> None:
        select, options = self.query_one(f"#{name}", Select), [(Text(label), value) for label, value in choices]
        with select.prevent(Select.Changed):
            select.set_options(options)
            if (value := getattr(self._wanted, name)) in (value for _, value in options):
                select.value = value

    def _list(self, data: GameList, keeps_its_place: bool) -> None:
        listing, self._rows = self.query_one(Listing), data.rows(self._wanted)
        extent = f": {len(self._rows):,} of {count(len(data.games), 'game')}, the latest first"
        name = shortened(self._bot, max(self.app.size.width - len(extent), 12))
        self.write("heading", Text.assemble((name, "bold"), extent))
        shown = max(listing.row_count * keeps_its_place, AT_A_TIME)
        listing.fill(HEADINGS, map(self._cells, data.lines(self._rows[:shown])), keeps_its_place)

    def _cells(self, line: Line) -> tuple[str, list[str]]:
        each = max(self.app.size.width - OTHER_COLUMNS_WIDTH, 20) // len(line.opponents)
        against = ", ".join(shortened(name, each - 1) for name in line.opponents)
        return str(line.id), [str(line.id), title_of(line.game), str(line.seat), against, line.result, line.fault]

    def _grow(self) -> None:
        listing = self.query_one(Listing)
        if self.data and listing.scroll_y + 2 * listing.size.height >= listing.row_count:
            listing.extend(map(self._cells, self.data.lines(self._rows[listing.row_count :][:AT_A_TIME])))

    def action_choose(self, name: str) -> None:
        self.query_one(f"#{name}", Select).focus().action_show_overlay()

    def on_select_changed(self, event: Select.Changed) -> None:
        if self.data:
            value = event.value if isinstance(event.value, str) else ""
            self._wanted = self._wanted._replace(**{str(event.select.id): value})
            self._list(self.data, keeps_its_place=False)

    def on_descendant_focus(self) -> None:
        """The keys go back to the list as soon as a menu closes."""
        self.call_after_refresh(self._leave_a_closed_menu)

    def _leave_a_closed_menu(self) -> None:
        if isinstance(self.focused, Select) and not self.focused.expanded:
            self.query_one(Listing).focus()

    def on_data_table_row_selected(self, event: Listing.RowSelected) -> None:
        self.app.push_screen(ReplayPage(self.place, int(str(event.row_key.value))))
