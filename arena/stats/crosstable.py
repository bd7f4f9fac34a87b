"""Every pair's score, and what one ladder of skill hides."""

from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from statistics import NormalDist

import numpy as np

from arena.stats.intervals import Estimate, Tally
from arena.store.outcomes import Outcomes


@dataclass(frozen=True)
class Crosstable:
    scores: dict[tuple[str, str], Estimate]
    """The first bot's score against the second, for each two that have met."""
    cycle: list[str]
    """Each beats the next and the last beats the first, beyond noise. Empty if there is none."""
    adjusted: dict[tuple[str, str], Estimate] | None = None
    """The scores with the luck taken out, where that was asked for and can be done."""


def pair_tallies(outcomes: Outcomes) -> dict[tuple[str, str], Tally]:
    """A pair meets equally often in each of its deals, so a deal's mean score is one observation."""
    size, deals = len(outcomes.names), outcomes.deals.astype(np.int64)
    keys, scores = [], []
    for one, other, score in outcomes.duels():
        keys.append((deals * size + np.minimum(one, other)) * size + np.maximum(one, other))
        scores.append(np.where(one < other, score, 1 - score))
    unique, group, counts = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
    means, pairs = np.bincount(group, np.concatenate(scores)) / counts, unique % (size * size)
    met, totals, squares = (np.bincount(pairs, weights) for weights in (None, means, means**2))
    tallies = {}
    for pair in np.flatnonzero(met).tolist():
        bot, rival = outcomes.names[pair // size], outcomes.names[pair % size]
        count, total, square = int(met[pair]), float(totals[pair]), float(squares[pair])
        tallies[bot, rival] = Tally(count, count, total, count, square, total)
        tallies[rival, bot] = Tally(count, count, count - total, count, count - 2 * total + square, count - total)
    return tallies


def crosstable(outcomes: Outcomes) -> Crosstable:
    tallies = pair_tallies(outcomes) if len(outcomes) else {}
    # A large field has many chances to show a cycle, so the 5% is shared among all its pairs.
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
