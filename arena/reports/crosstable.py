"""The score of every ranked bot against every other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from arena.analysis.analyzer import GameAnalyzer
from arena.analysis.stored_luck import blocks_among, fill_in_luck, unmeasured_blocks
from arena.league.stored import StoredLeague
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard
from arena.stats.crosstable import Crosstable, crosstables
from arena.stats.intervals import Estimate
from arena.store.outcomes import OVERALL, Outcomes
from arena.store.reader import Store

COLUMNS = ("game", "bot", "opponent", "score", "low", "high", "deals", "within_noise")
ADJUSTED_COLUMNS = ("adjusted", "adjusted_low", "adjusted_high")


@dataclass(frozen=True)
class CrosstableReport:
    board: Leaderboard
    tables: dict[str, Crosstable]
    """For each scope that has games. A bot is named by `board.label`."""
    has_adjusted_scores: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        return (*COLUMNS, *ADJUSTED_COLUMNS) if self.has_adjusted_scores else COLUMNS

    def bots(self, scope: str, top: int | None = None) -> list[str]:
        """Return the bots of that scope, best first."""
        return list(map(self.board.label, self.board.tables[scope][:top]))

    def to_dicts(self, top: int | None = None) -> Iterator[dict[str, Any]]:
        """Yield one row for each ordered pair of bots, as it is exported."""
        for scope, table in self.tables.items():
            shown = set(self.bots(scope, top))
            for pair, score in table.scores.items():
                if shown.issuperset(pair):
                    adjusted = (table.adjusted or {}).get(pair, (None, None, None))
                    values = (scope, *pair, *score, score.could_be_even, *adjusted)
                    yield dict(zip(self.columns, values, strict=False))


def build_crosstables(league: StoredLeague, board: Leaderboard) -> CrosstableReport:
    league.require_all_games("a crosstable")
    scopes = [scope for scope, rows in board.tables.items() if rows]
    return CrosstableReport(board, crosstables(ranked_games(league.store, board), scopes), league.store.uses_luck)


def add_adjusted_scores(report: CrosstableReport, analyzer: GameAnalyzer, top: int | None) -> CrosstableReport:
    """Add the scores with the luck taken out, for the `top` bots. A game without an evaluation gets none."""
    board, store = report.board, analyzer.store
    shown = {bot for scope in report.tables for bot in report.bots(scope, top)}
    keys = {row.key for row in board.rows if board.label(row) in shown}
    blocks = [block for block in unmeasured_blocks(analyzer) if {block.game, OVERALL} & report.tables.keys()]
    fill_in_luck(analyzer, blocks_among(store, blocks, keys, least=2))
    games = (part.where(part.with_two_of(shown)) for part in ranked_games(store.using_luck(), board))
    adjusted = crosstables(games, report.tables)
    tables = {scope: replace(table, adjusted=adjusted[scope].adjusted) for scope, table in report.tables.items()}
    return CrosstableReport(board, tables, has_adjusted_scores=True)


def ranked_games(store: Store, board: Leaderboard) -> Iterator[Outcomes]:
    """Yield, in parts, the games among the leaderboard's bots. A bot is named by `board.label`."""
    return (_among_ranked(board, part) for part in store.counted_parts(store.night(board.night)))


def _among_ranked(board: Leaderboard, games: Outcomes) -> Outcomes:
    labels = {row.key: board.label(row) for row in board.rows}
    keys = [key for key in games.names if key in labels]
    return replace(games.only(keys), names=[labels[key] for key in keys])


def out_of_range_note(adjusted: Iterable[Estimate]) -> str:
    """Return an explanation if one of those scores is below 0% or above 100%."""
    if all(0 <= round(score.value, 3) <= 1 for score in adjusted):
        return ""
    return "With the luck taken out, noise can put a score a little below 0 or above 100."


def cycle_text(bots: list[str]) -> str:
    return f"A cycle, beyond noise: {' beats '.join(map(clean, [*bots, bots[0]]))}."
