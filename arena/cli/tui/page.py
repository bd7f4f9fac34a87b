"""What every screen of the reader has: a heading, and a way to read the league without holding up the keys."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from time import monotonic, thread_time
from typing import ClassVar, Generic, NamedTuple, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Static

from arena.cli.tui.widgets import Tabs
from arena.errors import ArenaError
from arena.plugins import blame
from arena.reports import night_table
from arena.reports.leaderboard import leaderboard
from arena.reports.words import title_of
from arena.safe_text import clean_lines
from arena.standings.leaderboard import Leaderboard
from arena.store.reader import Store, reading

Data = TypeVar("Data")

SHARE_OF_A_CORE = 0.02
"""The most that following a league may take from its run."""
SHORTEST_PAUSE = 2.0

BACK = Binding("escape,backspace", "app.leave", "back")
ELSEWHERE = (
    Binding("c", "app.crosstable", "crosstable"),
    Binding("r", "app.rounds", "rounds"),
    Binding("n", "app.nights", "nights"),
)


class Place(NamedTuple):
    """What a page is about. The pages that are opened from it take this over."""

    folder: Path
    night: int | None = None
    """None for the league as it stands."""
    scope: str | None = None
    """A game, or OVERALL. None for the main table's."""

    def board(self, store: Store) -> Leaderboard:
        return night_table.chosen(store, self.night, None, False) if self.night else leaderboard(store)

    def scope_in(self, board: Leaderboard) -> str:
        return self.scope if self.scope and self.scope in board.shown else board.main


class Page(Screen[None], Generic[Data]):
    BINDINGS: ClassVar[list[BindingType]] = [BACK]
    follows = False
    """Whether it is read again as the league goes on."""

    def __init__(self, place: Place, data: Data | None = None) -> None:
        super().__init__()
        self.place, self.data = place, data
        self._state_read: object = None
        self._due = 0.0
        self._is_reading = False

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def read(self, store: Store) -> Data:
        """In a thread of its own."""
        raise NotImplementedError

    def draw(self, data: Data) -> None:
        """Again after each reading, and whenever the terminal changes size."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield Static("Reading…", id="heading")
        yield Static(id="problem")
        yield from self.body()
        yield Footer(compact=True)

    def write(self, widget: str, text: Text | str) -> None:
        self.query_one(f"#{widget}", Static).update(Text(text) if isinstance(text, str) else text)

    def redraw(self) -> None:
        if self.data is not None:
            self.draw(self.data)

    def on_mount(self) -> None:
        if self.data is None:
            self.run_worker(self._refresh_data())
        self.redraw()
        if self.follows and not self.place.night:
            self.set_interval(SHORTEST_PAUSE, self._follow)

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def _follow(self) -> None:
        if self.is_active and not self._is_reading and monotonic() >= self._due:
            self.run_worker(self._refresh_data())

    async def _refresh_data(self) -> None:
        self._is_reading, problem = True, ""
        try:
            data, seconds = await asyncio.to_thread(self._read_if_changed)
            if data is not None:
                began, self.data = thread_time(), data
                self.draw(data)
                self._due = monotonic() + (seconds + thread_time() - began) / SHARE_OF_A_CORE
        except Exception as error:
            problem, self._state_read = _told(error), None
            if self.data is None:
                self.write("heading", "This cannot be shown.")
        self._is_reading = False
        self.query_one("#problem").display = bool(problem)
        if problem:
            self.write("problem", clean_lines(problem))

    def _read_if_changed(self) -> tuple[Data | None, float]:
        """With the CPU time that it took. The file is held open no longer, so a run can tidy its log."""
        began = thread_time()
        with reading(self.place.folder) as store:
            state = (store.progress(), store.night(), store.disqualified)
            data = self.read(store) if state != self._state_read else None
        self._state_read = state
        return data, thread_time() - began


class TabbedPage(Page[Data]):
    """With a tab for each of a leaderboard's tables."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("g", "next_tab", "game")]
    _scopes: Sequence[str] = ()
    _tab = 0

    def show_tabs(self, board: Leaderboard) -> str:
        """Gives the scope that is chosen."""
        self._scopes = list(dict.fromkeys([board.main, *board.shown]))
        self._tab = self._scopes.index(scope := self.place.scope_in(board))
        self.query_one(Tabs).show(list(map(title_of, self._scopes)), self._tab)
        self.refresh_bindings()
        return scope

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_tab" or len(self._scopes) > 1

    def action_tab(self, number: int) -> None:
        if self._scopes:
            self.place = self.place._replace(scope=self._scopes[number % len(self._scopes)])
            self.redraw()

    def action_next_tab(self) -> None:
        self.action_tab(self._tab + 1)


def _told(error: Exception) -> str:
    if isinstance(error, ArenaError | OSError):
        return str(error)
    if blame.place_in_a_plugin(error):
        return str(blame.bug(error))
    raise error
