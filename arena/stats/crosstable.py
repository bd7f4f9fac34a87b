"""Calculates each pair's score, and finds cycles (A beats B beats C beats A) that a single rating hides."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from operator import add
from statistics import NormalDist

import numpy as np

from arena.stats.intervals import Estimate, Tally
from arena.store.outcomes import OVERALL, Outcomes

Pair = tuple[str, str]
PairSums = tuple[int, int, float, float]
"""A pair of bots as one integer, its number of deals, and the sums of their scores and of their squares."""


@dataclass(frozen=True)
class Crosstable:
    scores: dict[Pair, Estimate]
    """The first bot's score against the second, for each pair that has met."""
    cycle: list[str]
    """Bots that each significantly beat the next, with the last beating the first. Empty if there are none."""
    adjusted: dict[Pair, Estimate] | None = None
    """The luck-adjusted scores, if they were requested and are available."""


class PairScores:
    """Accumulates each pair's scores against each other. Games must be added in whole deals."""

    def __init__(self) -> None:
        self._sums: dict[Pair, list[float]] = defaultdict(lambda: [0, 0, 0])
        """The number of deals, and the sums of their scores and of their squares."""

    def add(self, outcomes: Outcomes) -> None:
        self.add_sums(outcomes.names, _pair_sums(outcomes))

    def add_sums(self, names: Sequence[str], rows: Iterable[PairSums]) -> None:
        for pair, *more in rows:
            one, other = divmod(pair, len(names))
            sums = self._sums[names[one], names[other]]
            sums[:] = map(add, sums, more)

    def tallies(self) -> dict[Pair, Tally]:
        tallies = {}
        for (bot, rival), (count, total, square) in self._sums.items():
            deals, lost = int(count), count - total
            tallies[bot, rival] = Tally(deals, count, total, count, square, total)
            tallies[rival, bot] = Tally(deals, count, lost, count, count - 2 * total + square, lost)
        return tallies


def _pair_sums(outcomes: Outcomes) -> list[PairSums]:
    """A pair meets equally often in each of its deals, so a deal's mean score is one observation."""
    if not len(outcomes):
        return []
    size, deals = len(outcomes.names), outcomes.deals.astype(np.int64)
    keys, scores = [], []
    for one, other, score in outcomes.duels():
        keys.append((deals * size + np.minimum(one, other)) * size + np.maximum(one, other))
        scores.append(np.where(one < other, score, 1 - score))
    unique, group, counts = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
    means = np.bincount(group, np.concatenate(scores)) / counts
    pairs, pair_of = np.unique(unique % (size * size), return_inverse=True)
    columns = (np.bincount(pair_of, weights).tolist() for weights in (None, means, means**2))
    return list(zip(pairs.tolist(), *columns, strict=True))


def crosstables(parts: Iterable[Outcomes], scopes: Iterable[str]) -> dict[str, Crosstable]:
    """Each deal belongs to one game, so the sums for OVERALL are the sums over the games."""
    by_scope = {scope: PairScores() for scope in scopes}
    for part in parts:
        games = part.game_ids if OVERALL in by_scope else by_scope
        sums = {game: _pair_sums(part.of(game)) for game in games}
        sums[OVERALL] = sorted(row for rows in sums.values() for row in rows)
        for scope, pairs in by_scope.items():
            pairs.add_sums(part.names, sums[scope])
    return {scope: _crosstable(pairs.tallies()) for scope, pairs in by_scope.items()}


def _crosstable(tallies: dict[Pair, Tally]) -> Crosstable:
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
    return Crosstable({pair: tally.share() for pair, tally in tallies.items()}, cycle)
