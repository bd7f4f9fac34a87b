"""Luck-adjusted scores.

The evaluation gives several measures of a deal's luck: one for each pair of styles in which the bots might play.
Each has a mean of 0, so a weighted sum of them has too, provided that the deal does not influence the weights. So
each deal uses the weights that best fit the other deals: a leave-one-out ridge regression.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import isqrt, sqrt
from typing import NamedTuple

import numpy as np

from arena.stats.intervals import Estimate, Z
from arena.store.outcomes import Array

RIDGE = 0.15
"""The ridge penalty. It pulls the weights towards their default, the mean over bots of equal styles."""
PRIOR_SQUARES = 0.125
"""The sum of squares of two pseudo-deals, 25 points either side of the mean."""
MIN_SQUARES = 0.5
"""The same at 50 points, as when a won game is forfeited. A short match may not have seen such an upset yet."""


class ScoreSums(NamedTuple):
    """The sums of deals' scores, which may come from several games."""

    deals: int
    total: float
    squares: float
    """The sum of squared deviations from each game's own mean."""

    @property
    def variance(self) -> float:
        return max(self.squares + PRIOR_SQUARES, MIN_SQUARES) / self.deals

    @property
    def stopping_variance(self) -> float:
        """A larger variance for sequential tests, which tend to stop before any upset has happened."""
        return (self.squares + MIN_SQUARES) / self.deals

    def estimate(self, least: float = 0.0) -> Estimate:
        """Return the mean, with its interval clipped to the range `least` to 1. Clipping the mean would bias it."""
        student = Z + (Z**3 + Z) / (4 * self.deals)  # The first term of Fisher's series for t.
        mean, margin = self.total / self.deals, student * sqrt(self.variance / self.deals)
        return Estimate(mean, max(mean - margin, min(least, mean)), min(mean + margin, max(1.0, mean)), self.deals)


def sum_scores(*by_game: Array) -> ScoreSums:
    squares = sum(float(scores.var()) * len(scores) for scores in by_game)
    return ScoreSums(sum(map(len, by_game)), sum(float(scores.sum()) for scores in by_game), squares)


def adjusted(scores: Array, lucks: Array) -> Array:
    """Remove luck from scores. A row of `lucks` is one deal's flattened matrix: own style by rival's style."""
    styles = isqrt(lucks.shape[1])
    baseline = scores - lucks @ (np.eye(styles).ravel() / styles)
    if len(scores) < 3:
        return baseline
    design = np.column_stack([np.ones(len(scores)), lucks])
    inverse = np.linalg.inv(design.T @ design + np.diag([0.0] + [RIDGE] * styles**2))
    fit, influence = inverse @ (design.T @ baseline), design @ inverse
    leverage = (influence * design).sum(axis=1)
    without_each = fit - influence * ((baseline - design @ fit) / (1 - leverage))[:, None]
    return baseline - (lucks * without_each[:, 1:]).sum(axis=1)


@dataclass
class DealScores:
    """One bot's scores and luck in each deal, against one rival in one game."""

    scores: list[float] = field(default_factory=list)
    lucks: list[Array] = field(default_factory=list)

    def add(self, scores: Iterable[float], lucks: Iterable[Array]) -> None:
        """Add one deal, given the score and the luck of each rotation."""
        self.scores.append(float(np.mean(list(scores))))
        self.lucks.append(np.mean(list(lucks), axis=0).ravel())

    def plain(self) -> Array:
        return np.array(self.scores)

    def adjusted(self) -> Array:
        return adjusted(self.plain(), np.array(self.lucks))
