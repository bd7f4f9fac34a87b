"""Matches on simulated deals, through the real adjustment and the real sequential test."""

import numpy as np

from arena.stats import luck
from arena.stats.sequential import SequentialTest
from arena.tools.versus import BLOCK_SIZE, MAX_DEALS


def deals(rng, count, score=0.5, noise=0.08, upsets=0.0):
    """Scores, and 16 measures of their luck, none of them right. An upset is a won game that is forfeited."""
    true_luck = rng.normal(0, 0.3, count)
    lucks = true_luck[:, None] * np.linspace(0.9, 1.6, 16) + rng.normal(0, 0.05, (count, 16))
    costs = 0.5 * ((rng.random(count) < upsets) - upsets)
    return score + true_luck + rng.normal(0, noise, count) - costs, lucks


def verdict(draw, margin=0.03):
    """With the number of deals. `draw` gives the scores and the lucks of a block."""
    test, scores, lucks = SequentialTest(margin), np.zeros(0), np.zeros((0, 16))
    while len(scores) < MAX_DEALS:
        scores, lucks = (np.concatenate(pair) for pair in zip((scores, lucks), draw(BLOCK_SIZE), strict=True))
        sums = luck.sum_scores(luck.adjusted(scores, lucks))
        if test.evaluate_totals(sums.deals, sums.total, sums.stopping_variance):
            break
    return test.verdict, len(scores)
