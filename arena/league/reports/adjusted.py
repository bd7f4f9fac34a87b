"""Every pair's score in a stored league, with the luck taken out. It is worked out anew from the games' moves."""

from collections import defaultdict
from functools import partial
from itertools import groupby, permutations

from arena.entrants.installed import plays_at_random
from arena.league.appraiser import Appraiser
from arena.stats import luck
from arena.stats.crosstable import Pair
from arena.stats.intervals import Estimate
from arena.stats.luck import Deals
from arena.store.outcomes import OVERALL, Array, Outcomes
from arena.workers.appraisal import luck_of


def adjusted_scores(appraiser: Appraiser, outcomes: Outcomes) -> dict[str, dict[Pair, Estimate]]:
    """By game, and OVERALL. A game that has no evaluation is left out, and then so is OVERALL."""
    played = [game for game in outcomes.game_ids if len(outcomes.of(game))]
    by_game = {
        game: _by_deal(appraiser, game, outcomes.of(game)) for game in played if appraiser.can_appraise(game)
    }
    scopes = {game: [pairs] for game, pairs in by_game.items()}
    if len(by_game) == len(played):
        scopes[OVERALL] = list(by_game.values())
    return {scope: _estimates(games) for scope, games in scopes.items()}


def _estimates(games: list[dict[Pair, Array]]) -> dict[Pair, Estimate]:
    met = dict.fromkeys(pair for pairs in games for pair in pairs)
    return {pair: luck.sums(*(pairs[pair] for pairs in games if pair in pairs)).estimate() for pair in met}


def _by_deal(appraiser: Appraiser, game: str, outcomes: Outcomes) -> dict[Pair, Array]:
    games = outcomes.in_schedule_order()
    at_random = [entrant.name for entrant in appraiser.store.entrants() if plays_at_random(entrant.identity)]
    lucks = appraiser.answers(game, games.ids.tolist(), partial(luck_of, at_random))
    deals: dict[Pair, Deals] = defaultdict(Deals)
    for _, rotations in groupby(zip(games.deals, games.seats, games.ranks, lucks, strict=True), lambda row: row[0]):
        duels = defaultdict(list)
        for _, seats, ranks, luck_by_seat in rotations:
            for own, other in permutations(range(games.players), 2):
                score = 1.0 if ranks[own] < ranks[other] else 0.5 if ranks[own] == ranks[other] else 0.0
                duels[games.names[seats[own]], games.names[seats[other]]].append((score, luck_by_seat[own, other]))
        for pair, meetings in duels.items():
            deals[pair].add(*zip(*meetings, strict=True))
    return {pair: own.adjusted() for pair, own in deals.items()}
