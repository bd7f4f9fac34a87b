"""One bot's record, from which its games are opened."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from arena.cli.render import standing
from arena.cli.terminal import shortened
from arena.cli.tui.games import GamesPage
from arena.cli.tui.page import ELSEWHERE, Page, Place
from arena.cli.tui.widgets import Line, Listing, sparkline
from arena.reports import words
from arena.reports.career import Career, careers
from arena.reports.game_list import LOST, OWN, Filter
from arena.reports.pairs import last_block
from arena.reports.profile import Profile, profile
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard, Row
from arena.store.outcomes import OVERALL
from arena.store.reader import Store
from arena.wording import duration, percent

SCORE_WIDTH = len("  100.0% (100.0–100.0)")


class Record(NamedTuple):
    board: Leaderboard
    row: Row
    profile: Profile
    career: Career | None
    feedback_of: str


class RecordPage(Page[Record]):
    BINDINGS: ClassVar[list[BindingType]] = [*ELSEWHERE]
    AUTO_FOCUS = "Listing"

    def __init__(self, place: Place, bot: str, board: Leaderboard) -> None:
        super().__init__(place)
        self._board, self._row = board, next(row for row in board.tables[OVERALL] if row["bot"] == bot)
        self._filters: list[Filter] = []

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(id="words"), id="summary")
        yield Listing()

    def read(self, store: Store) -> Record:
        board, bot = self._board, self._row["bot"]
        games = store.outcomes(0, last_block(store, board))
        record = profile(store, board.stored_as(self._row), games, self.place.night)
        career = None if self.place.night else careers(store, [bot], board).get(bot)
        return Record(board, self._row, record, career, store.excerpt.bot if store.excerpt else "")

    def draw(self, data: Record) -> None:
        width, listing = self.app.size.width, self.query_one(Listing)
        name = shortened(data.profile.bot, width // 2)
        self.write("heading", Text.assemble((name, "bold"), f" in {clean(data.board.name)}"))
        self.write("words", Text("\n").join([*_summary(data, width), Text()]))
        games = list(data.profile.opponents)
        choices = list(_choices(data, max(listing.room - SCORE_WIDTH * len(games), 20)))
        self._filters = [wanted for wanted, _ in choices]
        lines: list[Line] = [(str(number), cells) for number, (_, cells) in enumerate(choices)]
        listing.fill(["its games, and its scores", *(f">{words.title_of(game)}" for game in games)], lines)

    def on_data_table_row_selected(self, event: Listing.RowSelected) -> None:
        bot = self._board.stored_as(self._row)
        self.app.push_screen(GamesPage(self.place, bot, self._filters[event.cursor_row]))


def _summary(record: Record, width: int) -> Iterator[Text]:
    board, bot = record.board, record.row["bot"]
    for scope in reversed(board.shown):
        for row in (row for row in board.tables[scope] if row["bot"] == bot):
            place = f"rank {row['rank']} of {len(board.tables[scope])} ({words.ranks(row)})"
            if board.order(scope) == "place":
                place = f"place {row['place']}, {place}"
            yield Text(f"{words.title_of(scope)}: {place}, rating {row['rating']:.2f}; {words.record(row)}")
    if record.feedback_of:
        yield Text(f"This is the feedback of {clean(record.feedback_of)}, and has only its games.")
    for number, fault in record.profile.faults:
        cause = shortened(fault.detail.strip().rpartition("\n")[2], 2 * width)
        yield Text(f"Game {number}: {fault.kind}{': ' * bool(cause)}{cause}", "red")
    if record.career and (improvement := standing.improvement(record.career)):
        yield Text(improvement)
    reports = record.profile.reports.values()
    if decisions := sum(report.decisions for report in reports):
        usual, slowest = sum(report.seconds for report in reports) / decisions, max(own.slowest for own in reports)
        yield Text(f"Thinks {duration(usual)} a move; slowest {duration(slowest)}.")
    unit, points = ("night", record.career.nights) if record.career else ("game", record.profile.history)
    if len(mus := [mu for _, mu in points]) > 1:
        line = sparkline(mus, min(max(width - 34, 8), 60), min(mus), max(mus))
        yield Text.assemble(f"mu by {unit}: {mus[0]:.1f} ", (line, "cyan"), f" {mus[-1]:.1f}")


def _choices(record: Record, name_width: int) -> Iterator[tuple[Filter, list[str]]]:
    """The hardest opponent comes first."""
    by_game = list(record.profile.opponents.values())
    blank = [""] * len(by_game)
    yield Filter(), ["all", *blank]
    yield Filter(result=LOST), ["those that it lost", *blank]
    if record.profile.faults:
        yield Filter(fault=OWN), ["those with its faults", *blank]

    def mean_score(rival: str) -> float:
        values = [scores[rival].value for scores in by_game if rival in scores]
        return sum(values) / len(values)

    for rival in sorted(dict.fromkeys(rival for scores in by_game for rival in scores), key=mean_score):
        cells = (percent(*scores[rival]) if rival in scores else "" for scores in by_game)
        yield Filter(opponent=rival), [f"against {shortened(rival, name_width - len('against '))}", *cells]
