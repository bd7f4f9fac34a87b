"""The reader as a whole: its first page, and the keys that lead to the others."""

from pathlib import Path
from typing import Any, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from arena.cli.tui.crosstable import CrosstablePage
from arena.cli.tui.help import HelpPage
from arena.cli.tui.nights import NightsPage
from arena.cli.tui.page import Page, Place
from arena.cli.tui.rounds import RoundsPage
from arena.cli.tui.standings import StandingsPage
from arena.reports.leaderboard import leaderboard
from arena.reports.rounds import has_rounds
from arena.store.reader import reading


class Browser(App[None]):
    CSS_PATH = "browser.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", "help"),
        Binding("q", "quit", "quit"),
        Binding("ctrl+c", "quit", show=False, priority=True),
        Binding("l", "leaderboard", show=False),
        Binding("c", "crosstable", show=False),
        Binding("r", "rounds", show=False),
        Binding("n", "nights", show=False),
    ]

    def __init__(self, folder: Path) -> None:
        """A league that cannot be read is refused here, before the screen is taken."""
        with reading(folder) as store:
            board = leaderboard(store)
            self._has = {"crosstable": not store.excerpt, "rounds": has_rounds(store), "nights": bool(board.night)}
        super().__init__(ansi_color=True)  # Textual chooses its filter for NO_COLOR here, before the theme is set.
        self.theme, self.animation_level = "ansi-dark", "none"
        self._first = StandingsPage(Place(folder), board)

    def get_default_screen(self) -> StandingsPage:
        return self._first

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return len(self.screen_stack) > 1 if action == "leave" else self._has.get(action, True)

    def _open(self, kind: type[Page[Any]], *more: Any) -> None:
        if isinstance(self.screen, Page) and not isinstance(self.screen, kind):
            self.push_screen(kind(self.screen.place, *more))

    def action_leave(self) -> None:
        self.pop_screen()

    def action_leaderboard(self) -> None:
        self._first.pop_until_active()

    def action_crosstable(self) -> None:
        self._open(CrosstablePage)

    def action_rounds(self) -> None:
        self._open(RoundsPage)

    def action_nights(self) -> None:
        self._open(NightsPage)

    def action_help(self) -> None:
        self._open(HelpPage, self._first.data)
