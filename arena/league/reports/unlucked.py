"""One bot's record with the luck taken out."""

from typing import NamedTuple

from arena.league.appraiser import Appraiser
from arena.league.reports.adjusted import Pair, adjusted_scores
from arena.league.reports.weaknesses import GLANCE, STUDY, Depth, Weaknesses, weaknesses
from arena.stats.intervals import Estimate
from arena.store.outcomes import Outcomes


class Unlucked(NamedTuple):
    """Each is by game."""

    scores: dict[str, dict[Pair, Estimate]]
    weaknesses: dict[str, Weaknesses]


def at_a_glance(appraiser: Appraiser, own: Outcomes, bot: str) -> Unlucked:
    return Unlucked({}, _weaknesses(appraiser, own, bot, GLANCE))


def in_full(appraiser: Appraiser, own: Outcomes, bot: str) -> Unlucked:
    return Unlucked(adjusted_scores(appraiser, own), _weaknesses(appraiser, own, bot, STUDY))


def _weaknesses(appraiser: Appraiser, own: Outcomes, bot: str, depth: Depth) -> dict[str, Weaknesses]:
    games = [game for game in own.game_ids if len(own.of(game)) and appraiser.can_appraise(game)]
    return {game: weaknesses(appraiser, game, own, bot, depth) for game in games}
