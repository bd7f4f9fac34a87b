"""Matches on simulated adjusted scores, through the real intervals and the real sequential test."""

import numpy as np

from arena.stats import luck
from arena.stats.sequential import SequentialTest
from arena.tools.versus import BLOCK_SIZE, MAX_DEALS


def adjusted_scores(rng, count, score=0.5, noise=0.08, upsets=0.0, cost=0.5):
    """An upset is a forfeit. It costs a deal 0.5 in a won game, and 0.25 in an even one."""
    return score + rng.normal(0, noise, count) - cost * ((rng.random(count) < upsets) - upsets)


def verdict(draw, margin=0.03):
    """With the number of deals. `draw` gives the adjusted scores of a block."""
    test, scores = SequentialTest(margin), np.zeros(0)
    while len(scores) < MAX_DEALS:
        sums = luck.sum_scores(scores := np.append(scores, draw(BLOCK_SIZE)))
        if test.evaluate_totals(sums.deals, sums.total, sums.stopping_variance):
            break
    return test.verdict, len(scores)
