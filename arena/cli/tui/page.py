"""The base class of the reader's pages. It reads the league in a thread, so that the keys keep working."""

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
from arena.league.stored import StoredLeague, read_league
from arena.plugins import bug_reports
from arena.reports.leaderboard import title_of
from arena.safe_text import clean_lines
from arena.standings.leaderboard import Leaderboard

Data = TypeVar("Data")

MAX_CPU_SHARE = 0.02
"""The share of one core that following a running league may use."""
REFRESH_SECONDS = 2.0

BACK = Binding("escape,backspace", "app.leave", "back")
MORE = Binding("m", "scroll_summary", "more")
PAGE_BINDINGS = (
    Binding("c", "app.crosstable", "crosstable"),
    Binding("r", "app.rounds", "rounds"),
    Binding("n", "app.nights", "nights"),
    Binding("e", "app.entrants", "entrants"),
)


class Location(NamedTuple):
    """Which league, night and table a page shows. A page passes this on to the pages that it opens."""

    folder: Path
    night: int | None = None
    """None for the league as it stands."""
    scope: str | None = None
    """A game, or OVERALL. None means the main table."""

    def scope_in(self, board: Leaderboard) -> str:
        return self.scope if self.scope and self.scope in board.shown_tables else board.main_scope


class Page(Screen[None], Generic[Data]):
    BINDINGS: ClassVar[list[BindingType]] = [BACK]
    auto_refreshes = False
    """Whether the page is read again while the league runs."""

    def __init__(self, location: Location, data: Data | None = None) -> None:
        super().__init__()
        self.location, self.data = location, data
        self._state_read: object = None
        self._due = 0.0
        self._is_reading = False
        self.is_ready = False
        """Whether the page shows its data, or the reason why it cannot."""

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def read(self, league: StoredLeague) -> Data:
        """Build the report to show. This runs in another thread."""
        raise NotImplementedError

    def draw(self, data: Data) -> None:
        """This is called after each read, and whenever the terminal changes size."""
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
        else:
            self.draw(self.data)
            self.is_ready = True
        if self.auto_refreshes and not self.location.night:
            self.set_interval(REFRESH_SECONDS, self._follow)

    def action_scroll_summary(self) -> None:
        """Scroll the text above a list by half its height. From its end, go back to its top."""
        pane = self.query_one("#summary")
        is_at_end = pane.scroll_y >= pane.max_scroll_y
        pane.scroll_to(y=0 if is_at_end else pane.scroll_y + pane.size.height // 2, animate=False)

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
                self._due = monotonic() + (seconds + thread_time() - began) / MAX_CPU_SHARE
        except Exception as error:
            problem, self._state_read = _error_text(error), None
            if self.data is None:
                self.write("heading", "This cannot be shown.")
        self._is_reading = False
        self.query_one("#problem").display = bool(problem)
        if problem:
            self.write("problem", clean_lines(problem))
        self.is_ready = True

    def _read_if_changed(self) -> tuple[Data | None, float]:
        """Return the new data, if any, and the CPU time used. Closing the file lets a run trim its log."""
        began = thread_time()
        with read_league(self.location.folder) as league:
            state = (league.store.progress(), league.night())
            data = self.read(league) if state != self._state_read else None
        self._state_read = state
        return data, thread_time() - began


class TabbedPage(Page[Data]):
    """A page with a tab for each of a leaderboard's tables."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("g", "next_tab", "game")]
    _scopes: Sequence[str] = ()
    _tab = 0

    def show_tabs(self, board: Leaderboard) -> str:
        """Draw the tabs, and return the selected scope."""
        self._scopes = board.tab_order
        self._tab = self._scopes.index(scope := self.location.scope_in(board))
        self.query_one(Tabs).show(list(map(title_of, self._scopes)), self._tab)
        self.refresh_bindings()
        return scope

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_tab" or len(self._scopes) > 1

    def action_tab(self, number: int) -> None:
        if self._scopes:
            self.location = self.location._replace(scope=self._scopes[number % len(self._scopes)])
            self.redraw()

    def action_next_tab(self) -> None:
        self.action_tab(self._tab + 1)


def _error_text(error: Exception) -> str:
    if isinstance(error, ArenaError | OSError):
        return str(error)
    if bug_reports.plugin_location(error):
        return str(bug_reports.bug_error(error))
    raise error
