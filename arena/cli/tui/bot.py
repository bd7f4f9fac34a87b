"""The page of one bot. Each of its rows opens a list of games."""

from collections.abc import Iterator
from statistics import fmean
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from arena.cli.terminal import shortened
from arena.cli.tui.games import GamesPage
from arena.cli.tui.page import MORE, PAGE_BINDINGS, Location, Page
from arena.cli.tui.widgets import Line, Listing, sparkline
from arena.league.stored import StoredLeague
from arena.reports.bot_details import BotDetails, build_bot_details
from arena.reports.bot_page import BotPage, build_bot_page
from arena.reports.game_list import LOST, OWN_FAULT, GameFilter
from arena.reports.leaderboard import title_of
from arena.safe_text import clean, clean_lines
from arena.standings.leaderboard import Leaderboard
from arena.wording import percent, rating_axis

SCORE_WIDTH = len("  100.0% (100.0–100.0)")


class BotScreen(Page[tuple[BotPage, BotDetails]]):
    BINDINGS: ClassVar[list[BindingType]] = [MORE, *PAGE_BINDINGS]
    AUTO_FOCUS = "Listing"

    def __init__(self, location: Location, bot: str, board: Leaderboard) -> None:
        super().__init__(location)
        self._bot, self._board = bot, board
        self._filters: list[GameFilter] = []

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(id="words"), id="summary")
        yield Listing()

    def read(self, league: StoredLeague) -> tuple[BotPage, BotDetails]:
        page = build_bot_page(league, self._board, self._bot)
        return page, build_bot_details(league, self._board, page)

    def draw(self, data: tuple[BotPage, BotDetails]) -> None:
        (page, details), width, listing = data, self.app.size.width, self.query_one(Listing)
        name = shortened(page.key or page.bot, width // 2)
        self.write("heading", Text.assemble((name, "bold"), f" in {clean(self._board.name)}"))
        self.write("words", Text("\n").join([*_summary(page, details, width), Text()]))
        listing.display = page.key is not None
        self.set_class(not listing.display, "-no-games")
        choices = list(_choices(page, details, max(listing.available_width - SCORE_WIDTH * len(page.scores), 20)))
        self._filters = [wanted for wanted, _ in choices]
        lines: list[Line] = [(str(number), cells) for number, (_, cells) in enumerate(choices)]
        listing.fill(["its games, and its scores", *(f">{title_of(game)}" for game in page.scores)], lines)

    def on_data_table_row_selected(self, event: Listing.RowSelected) -> None:
        if self.data and (key := self.data[0].key):
            self.app.push_screen(GamesPage(self.location, key, self._filters[event.cursor_row]))


def _summary(page: BotPage, details: BotDetails, width: int) -> Iterator[Text]:
    if not page.placings:
        yield Text(f"{clean(page.bot)} {page.standing}")
    if page.submission:
        yield from (Text(page.submission, "red"), Text(clean_lines(details.rejection)))
    for scope, placing in page.placings.items():
        yield Text(f"{title_of(scope)}: {placing.text}")
    yield from map(Text, filter(None, [*page.remarks, *page.loses_to.values(), page.places_text()]))
    yield from (Text(line, "red") for line in page.faults)
    for number, fault in details.faults:
        cause = shortened(fault.detail.strip().rpartition("\n")[2], 2 * width)
        yield Text(f"Game {number}: {fault.kind}: {cause}" if cause else f"Game {number}: {fault.kind}", "red")
    if details.losses:
        yield Text(f"Losses worth a look: game {', '.join(str(loss.id) for loss in details.losses)}")
    yield from (
        Text(f"{title_of(game)}: {timing}") for game in details.games if (timing := details.timing_text(game))
    )
    label = "rating by night" if page.history.ratings else "mu by game"
    history = page.history.ratings or details.mu_by_games
    if len(values := [value for _, value in history]) > 1:
        line = sparkline(values, min(max(width - 34, 8), 60), *rating_axis(values))
        yield Text.assemble(f"{label}: {values[0]:.1f} ", (line, "cyan"), f" {values[-1]:.1f}")


def _choices(page: BotPage, details: BotDetails, name_width: int) -> Iterator[tuple[GameFilter, list[str]]]:
    """Yield each row with the filter that it opens. The hardest opponent that still plays comes first."""
    by_game = [scores | page.older_scores.get(game, {}) for game, scores in page.scores.items()]
    blank = [""] * len(by_game)
    yield GameFilter(), ["all", *blank]
    yield GameFilter(result=LOST), ["those that it lost", *blank]
    if details.faults:
        yield GameFilter(fault=OWN_FAULT), ["those with its faults", *blank]

    def order(rival: str) -> tuple[bool, float]:
        return rival in page.departed, fmean(scores[rival].value for scores in by_game if rival in scores)

    for rival in sorted(dict.fromkeys(rival for scores in by_game for rival in scores), key=order):
        cells = (percent(*scores[rival]) if rival in scores else "" for scores in by_game)
        yield (
            GameFilter(opponent=rival),
            [f"against {shortened(page.rival_label(rival), name_width - len('against '))}", *cells],
        )
