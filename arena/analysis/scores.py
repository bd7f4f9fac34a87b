"""Computes scores both as played and with the luck taken out."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import groupby, permutations
from statistics import fmean

import numpy as np

from arena.analysis.analyzer import GameAnalyzer
from arena.entrants.kinds.installed import plays_at_random
from arena.stats import luck
from arena.stats.crosstable import Pair
from arena.stats.intervals import Estimate
from arena.stats.luck import DealScores, ScoreSums
from arena.store.outcomes import OVERALL, Array, Outcomes
from arena.store.records import GameRecord, UnitResult
from arena.workers.units import measure_luck


def score_of(record: GameRecord, bot: str) -> float:
    """Return the share of the other seats that the bot finished above. A shared place counts half."""
    others = list(record.ranks)
    own_rank = others.pop(record.seats.index(bot))
    return fmean([1.0 if own_rank < other else 0.5 if own_rank == other else 0.0 for other in others])


class BotScores:
    """One bot's scores. Where luck was not measured, the adjusted scores are the plain ones."""

    def __init__(self, bot: str) -> None:
        self._bot = bot
        self.deals: dict[str, DealScores] = defaultdict(DealScores)
        """By kind of table, which is usually the game id."""
        self.play_seconds = self.luck_seconds = 0.0

    def add(self, table: str, rotations: Sequence[UnitResult]) -> None:
        for index in range(len(rotations[0].games)):
            self.deals[table].add(
                [score_of(unit.games[index], self._bot) for unit in rotations],
                [self._luck_in(unit, index) for unit in rotations],
            )
        self.play_seconds += sum(unit.play_seconds for unit in rotations)
        self.luck_seconds += sum(unit.luck_seconds for unit in rotations)

    def _luck_in(self, unit: UnitResult, index: int) -> Array:
        if not unit.lucks:
            return np.zeros(1)
        seats = unit.games[index].seats
        return unit.lucks[index][seats.index(self._bot)].sum(axis=0) / (len(seats) - 1)

    def adjusted(self, *tables: str) -> ScoreSums:
        """Return the adjusted scores at those kinds of table. The default is every kind."""
        return luck.sum_scores(*(self.deals[table].adjusted() for table in tables or self.deals))

    @property
    def saving(self) -> float:
        """The plain score's variance divided by the adjusted score's. It needs that many times more deals."""
        plain = luck.sum_scores(*(deals.plain() for deals in self.deals.values()))
        return plain.variance / self.adjusted().variance


def adjusted_scores(analyzer: GameAnalyzer, outcomes: Outcomes) -> dict[str, dict[Pair, Estimate]]:
    """Return each pair's score by scope. Skip a game that has no evaluation, and OVERALL if any was skipped."""
    played = [game for game in outcomes.game_ids if len(outcomes.of(game))]
    evaluated = filter(analyzer.has_evaluation, played)
    by_game = {game: _by_deal(analyzer, game, outcomes.of(game)) for game in evaluated}
    scopes = {game: [pairs] for game, pairs in by_game.items()}
    if len(by_game) == len(played):
        scopes[OVERALL] = list(by_game.values())
    return {scope: _estimates(games) for scope, games in scopes.items()}


def _estimates(games: list[dict[Pair, Array]]) -> dict[Pair, Estimate]:
    met = dict.fromkeys(pair for pairs in games for pair in pairs)
    return {pair: luck.sum_scores(*(pairs[pair] for pairs in games if pair in pairs)).estimate() for pair in met}


def _by_deal(analyzer: GameAnalyzer, game: str, outcomes: Outcomes) -> dict[Pair, Array]:
    games = outcomes.in_schedule_order()
    random_bots = [key for key, entrant in analyzer.store.entrants.items() if plays_at_random(entrant.identity)]
    lucks = analyzer.analyze(game, games.ids.tolist(), partial(measure_luck, random_bots))
    deals: dict[Pair, DealScores] = defaultdict(DealScores)
    for _, rotations in groupby(zip(games.deals, games.seats, games.ranks, lucks, strict=True), lambda row: row[0]):
        duels = defaultdict(list)
        for _, seats, ranks, luck_by_seat in rotations:
            for seat, other in permutations(range(games.players), 2):
                score = 1.0 if ranks[seat] < ranks[other] else 0.5 if ranks[seat] == ranks[other] else 0.0
                pair = games.names[seats[seat]], games.names[seats[other]]
                duels[pair].append((score, luck_by_seat[seat, other]))
        for pair, meetings in duels.items():
            deals[pair].add(*zip(*meetings, strict=True))
    return {pair: pair_deals.adjusted() for pair, pair_deals in deals.items()}
