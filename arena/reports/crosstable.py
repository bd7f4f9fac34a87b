"""The score of every ranked bot against every other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from arena.analysis.analyzer import GameAnalyzer
from arena.analysis.stored_luck import blocks_among, fill_in_luck, unmeasured_blocks
from arena.league.stored import StoredLeague
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard
from arena.stats.crosstable import Crosstable, Pair, crosstables
from arena.stats.intervals import Estimate
from arena.store.outcomes import OVERALL, Outcomes
from arena.store.reader import Store

COLUMNS = ("game", "bot", "opponent", "score", "low", "high", "deals", "within_noise")
ADJUSTED_COLUMNS = ("adjusted", "adjusted_low", "adjusted_high")
MET_BEFORE = "old"
MET_BEFORE_MEANING = "these versions have not met, but earlier ones have"


@dataclass(frozen=True)
class CrosstableReport:
    board: Leaderboard
    tables: dict[str, Crosstable]
    """For each scope that has games. A bot is named by `board.label`."""
    has_adjusted_scores: bool
    met_before: dict[str, set[Pair]]
    """For each scope: the pairs that have no score, although earlier versions of those bots have met."""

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
    store, labels = league.store, set(map(board.label, board.rows))
    tables = crosstables(_games_between_ranked(store, board), scopes, labels)
    met_before = {
        scope: {pair for pair in pairs if labels.issuperset(pair) and pair not in tables[scope].scores}
        for scope, pairs in _pairs_of_any_versions(store, board, scopes).items()
    }
    return CrosstableReport(board, tables, store.uses_luck, met_before)


def _pairs_of_any_versions(store: Store, board: Leaderboard, scopes: list[str]) -> dict[str, set[Pair]]:
    met: dict[str, set[Pair]] = {scope: set() for scope in scopes}
    bots, owners = np.unique([entrant.bot for entrant in store.entrants.values()], return_inverse=True)
    if len(bots) == len(owners) or board.has_all_versions:
        return met
    names = bots.tolist()
    for part, scope in (
        (part, scope) for part in store.counted_parts(store.night(board.night)) for scope in scopes
    ):
        for one, other, *_ in part.of(scope).duels():
            for cell in np.unique(owners[one] * len(names) + owners[other]).tolist():
                bot, rival = (names[index] for index in divmod(cell, len(names)))
                met[scope] |= {(bot, rival), (rival, bot)}
    return met


def add_adjusted_scores(report: CrosstableReport, analyzer: GameAnalyzer, top: int | None) -> CrosstableReport:
    """Add the scores with the luck taken out, for the `top` bots. A game without an evaluation gets none."""
    board, store = report.board, analyzer.store
    shown = {bot for scope in report.tables for bot in report.bots(scope, top)}
    keys = {row.key for row in board.rows if board.label(row) in shown}
    blocks = [block for block in unmeasured_blocks(analyzer) if {block.game, OVERALL} & report.tables.keys()]
    fill_in_luck(analyzer, blocks_among(store, blocks, keys, least=2))
    games = (part.where(part.with_two_of(shown)) for part in _games_between_ranked(store.using_luck(), board))
    adjusted = crosstables(games, report.tables, set(map(board.label, board.rows)))
    tables = {scope: replace(table, adjusted=adjusted[scope].adjusted) for scope, table in report.tables.items()}
    return replace(report, tables=tables, has_adjusted_scores=True)


def _games_between_ranked(store: Store, board: Leaderboard) -> Iterator[Outcomes]:
    """Yield, in parts, the games that have at least two of the ranked bots. Those are named by `board.label`."""
    labels = {row.key: board.label(row) for row in board.rows}
    for part in store.counted_parts(store.night(board.night)):
        names = [labels.get(key, f"\0{key}") for key in part.names]  # No label has that character.
        yield replace(part.where(part.with_two_of(labels)), names=names)


def out_of_range_note(adjusted: Iterable[Estimate]) -> str:
    """Return an explanation if one of those scores is below 0% or above 100%."""
    if all(0 <= round(score.value, 3) <= 1 for score in adjusted):
        return ""
    return "With the luck taken out, noise can put a score a little below 0 or above 100."


def cycle_text(bots: list[str]) -> str:
    return f"A cycle, beyond noise: {' beats '.join(map(clean, [*bots, bots[0]]))}."
