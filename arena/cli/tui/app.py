"""The Textual application: its first page, and the keys that open the others."""

from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType

from arena.cli.tui.crosstable import CrosstablePage
from arena.cli.tui.entrants import EntrantsPage
from arena.cli.tui.help import HelpPage
from arena.cli.tui.nights import NightsPage
from arena.cli.tui.page import Location, Page
from arena.cli.tui.rounds import RoundsPage
from arena.cli.tui.standings import StandingsPage
from arena.cli.tui.type_ahead import TypeAhead
from arena.league.stored import read_league
from arena.reports.rounds import has_rounds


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
        Binding("e", "entrants", show=False),
    ]

    def __init__(self, folder: Path) -> None:
        """Read the league first, so that any error is printed before the full screen opens."""
        with read_league(folder) as league:
            board = league.leaderboard()
            self._has_page = {
                "crosstable": not league.owner,
                "rounds": has_rounds(league),
                "nights": bool(board.night),
            }
        super().__init__(ansi_color=True)  # Textual chooses its filter for NO_COLOR here, before the theme is set.
        self.theme, self.animation_level = "ansi-dark", "none"
        self._first_page = StandingsPage(Location(folder), board)
        self._type_ahead = TypeAhead(self, super().on_event)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            await self._type_ahead.add(event)
        else:
            await super().on_event(event)

    def get_default_screen(self) -> StandingsPage:
        return self._first_page

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return len(self.screen_stack) > 1 if action == "leave" else self._has_page.get(action, True)

    def _open(self, kind: type[Page[Any]], *more: Any) -> None:
        if isinstance(self.screen, Page) and not isinstance(self.screen, kind):
            self.push_screen(kind(self.screen.location, *more))

    def action_leave(self) -> None:
        self.pop_screen()

    def action_leaderboard(self) -> None:
        self._first_page.pop_until_active()

    def action_crosstable(self) -> None:
        self._open(CrosstablePage)

    def action_rounds(self) -> None:
        self._open(RoundsPage)

    def action_nights(self) -> None:
        self._open(NightsPage)

    def action_entrants(self) -> None:
        self._open(EntrantsPage)

    def action_help(self) -> None:
        self._open(HelpPage, self._first_page.data)
