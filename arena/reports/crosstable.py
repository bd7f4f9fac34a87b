"""The score of every ranked bot against every other."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from arena.analysis.analyzer import GameAnalyzer
from arena.analysis.scores import adjusted_scores
from arena.league.stored import StoredLeague
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard
from arena.stats.crosstable import Crosstable, crosstables
from arena.store.outcomes import OVERALL, Outcomes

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
    return CrosstableReport(board, crosstables(ranked_games(league, board), scopes))


def add_adjusted_scores(report: CrosstableReport, analyzer: GameAnalyzer, top: int | None) -> CrosstableReport:
    """Add the scores with the luck taken out, for the `top` bots. A game without an evaluation gets none."""
    board, store = report.board, analyzer.store
    shown = {bot for scope in report.tables for bot in report.bots(scope, top)}
    night = store.night(board.night) or store.latest_night
    games = _among_ranked(board, store.outcomes_through(night))
    games = games.of(OVERALL if OVERALL in board.tables else next(iter(board.tables)))
    adjusted = adjusted_scores(analyzer, games.where(games.with_two_of(shown)))
    tables = {scope: replace(table, adjusted=adjusted.get(scope)) for scope, table in report.tables.items()}
    return CrosstableReport(board, tables, has_adjusted_scores=True)


def ranked_games(league: StoredLeague, board: Leaderboard) -> Iterator[Outcomes]:
    """Yield, in parts, the games among the leaderboard's bots. A bot is named by `board.label`."""
    return (_among_ranked(board, part) for part in league.store.counted_parts(league.night(board.night)))


def _among_ranked(board: Leaderboard, games: Outcomes) -> Outcomes:
    labels = {row.key: board.label(row) for row in board.rows}
    keys = [key for key in games.names if key in labels]
    return replace(games.only(keys), names=[labels[key] for key in keys])


def cycle_text(bots: list[str]) -> str:
    return f"A cycle, beyond noise: {' beats '.join(map(clean, [*bots, bots[0]]))}."
