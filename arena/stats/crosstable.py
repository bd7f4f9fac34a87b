"""Calculates each pair's score, and finds cycles (A beats B beats C beats A) that a single rating hides."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from statistics import NormalDist

import numpy as np

from arena.stats import luck
from arena.stats.intervals import Estimate, Tally
from arena.stats.pairs import PairTotals
from arena.store.outcomes import OVERALL, Array, Outcomes

Pair = tuple[str, str]

POOLED_DEALS = 10
"""A pair's own variance is blended with that of its bots' other deals, which counts as this many deals."""


@dataclass(frozen=True)
class Crosstable:
    scores: dict[Pair, Estimate]
    """The first bot's score against the second, for each pair that has met."""
    cycle: list[str]
    """Bots that each significantly beat the next, with the last beating the first. Empty if there are none."""
    adjusted: dict[Pair, Estimate] | None = None
    """The luck-adjusted scores, if the games came with their luck."""


class PairScores:
    """Accumulates each pair's scores against each other. Games must be added in whole deals."""

    def __init__(self) -> None:
        self._names: Sequence[str] = ()
        self._totals: PairTotals | None = None

    def add(self, outcomes: Outcomes) -> None:
        self.add_totals(outcomes.names, PairTotals.of(outcomes))

    def add_totals(self, names: Sequence[str], totals: PairTotals) -> None:
        self._names, self._totals = names, self._totals + totals if self._totals else totals

    def _pairs(self, merged: PairTotals) -> list[Pair]:
        return [(self._names[one], self._names[other]) for one, other in np.transpose(merged.bots).tolist()]

    def tallies(self) -> dict[Pair, Tally]:
        if not self._totals:
            return {}
        merged, tallies = self._totals.over_games()[0], {}
        rows = np.transpose(merged.sums[:3]).tolist()
        for (bot, rival), (count, total, square) in zip(self._pairs(merged), rows, strict=True):
            deals, lost = int(count), count - total
            tallies[bot, rival] = Tally(deals, count, total, count, square, total)
            tallies[rival, bot] = Tally(deals, count, lost, count, count - 2 * total + square, lost)
        return tallies

    def adjusted(self) -> dict[Pair, Estimate] | None:
        """Return the scores with the luck taken out, or None if no luck was measured."""
        if not (self._totals and self._totals.has_luck):
            return None
        (merged, pair_of), sums, estimates = self._totals.over_games(), self._totals.sums, {}
        squares, degrees = (np.bincount(pair_of, each) for each in (sums.adjusted_deviations, sums.deals - 1))
        means, deals = merged.sums.adjusted / merged.sums.deals, merged.sums.deals.astype(int)
        rows = zip(
            self._pairs(merged), means.tolist(), deals.tolist(), *_pooled(merged, squares, degrees), strict=True
        )
        for (bot, rival), mean, count, variance, freedom in rows:
            estimates[bot, rival] = luck.estimate_mean(mean, count, variance, freedom)
            estimates[rival, bot] = luck.estimate_mean(1 - mean, count, variance, freedom)
        return estimates


def _pooled(pairs: PairTotals, squares: Array, degrees: Array) -> tuple[list[float], list[float]]:
    """Return the variance of a deal for each pair, and its degrees of freedom.

    Most pairs have few deals. So a pair borrows from the noisier of its two bots, and a bot from the league.
    """
    league_degrees = degrees.sum() + 1
    scores = pairs.sums.adjusted / pairs.sums.deals
    leader = np.average(np.maximum(scores, 1 - scores), weights=pairs.sums.deals)
    league = luck.ScoreSums(league_degrees, league_degrees * leader, squares.sum()).variance
    if len(squares) == 1:
        return [float(league)], [float(league_degrees)]
    by_bot = (pairs.by_bot(squares) + POOLED_DEALS * league) / (pairs.by_bot(degrees) + POOLED_DEALS)
    borrowed = np.maximum(*(by_bot[bots] for bots in pairs.bots))
    variances = (squares + POOLED_DEALS * borrowed) / (degrees + POOLED_DEALS)
    return variances.tolist(), np.minimum(degrees + POOLED_DEALS, league_degrees).tolist()


def crosstables(
    parts: Iterable[Outcomes], scopes: Iterable[str], bots: Container[str] | None = None
) -> dict[str, Crosstable]:
    """Return the scores among those bots, or among all.

    Each deal belongs to one game, so the sums for OVERALL are the sums over the games.
    """
    by_scope = {scope: PairScores() for scope in scopes}
    for part in parts:
        for game in part.game_ids if OVERALL in by_scope else by_scope:
            totals = PairTotals.of(part.of(game))
            for scope in by_scope.keys() & {game, OVERALL}:
                by_scope[scope].add_totals(part.names, totals)
    return {scope: _crosstable(pairs, bots) for scope, pairs in by_scope.items()}


def _crosstable(pairs: PairScores, bots: Container[str] | None) -> Crosstable:
    tallies = pairs.tallies()
    if bots is not None:
        tallies = {pair: tally for pair, tally in tallies.items() if pair[0] in bots and pair[1] in bots}
    adjusted = pairs.adjusted()
    # A large field has many chances to show a cycle, so the 5% error rate is divided among all its pairs.
    strict = NormalDist().inv_cdf(1 - 0.05 / max(len(tallies), 1))
    beaten_by: TopologicalSorter[str] = TopologicalSorter()
    for (bot, rival), tally in tallies.items():
        if tally.share(strict).low > 0.5:
            beaten_by.add(rival, bot)
    try:
        beaten_by.prepare()
        cycle = []
    except CycleError as error:
        cycle = error.args[1][:-1]
    return Crosstable(
        {pair: tally.share() for pair, tally in tallies.items()},
        cycle,
        adjusted and {pair: adjusted[pair] for pair in tallies},
    )
