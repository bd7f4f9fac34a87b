"""One bot's record with the luck taken out."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.analysis.analyzer import GameAnalyzer
from arena.analysis.scores import adjusted_scores
from arena.analysis.weaknesses import GLANCE, STUDY, Depth, Weaknesses, weaknesses
from arena.engine.compiled import is_compiled
from arena.games import BUILT_IN
from arena.stats.crosstable import Pair
from arena.stats.intervals import Estimate
from arena.store.outcomes import Outcomes


class Unlucked(NamedTuple):
    """Each is by game."""

    scores: dict[str, dict[Pair, Estimate]]
    weaknesses: dict[str, Weaknesses]


def at_a_glance(appraiser: GameAnalyzer, own: Outcomes, bot: str) -> Unlucked:
    """Nobody has asked for this, so it keeps to what is sure to be quick."""
    games = [game for game in own.game_ids if game in BUILT_IN and is_compiled()]
    return Unlucked({}, _weaknesses(appraiser, own, bot, games, GLANCE))


def in_full(appraiser: GameAnalyzer, own: Outcomes, bot: str) -> Unlucked:
    return Unlucked(adjusted_scores(appraiser, own), _weaknesses(appraiser, own, bot, own.game_ids, STUDY))


def _weaknesses(
    appraiser: GameAnalyzer, own: Outcomes, bot: str, games: Sequence[str], depth: Depth
) -> dict[str, Weaknesses]:
    played = [game for game in games if len(own.of(game)) and appraiser.can_appraise(game)]
    return {game: weaknesses(appraiser, game, own, bot, depth) for game in played}
