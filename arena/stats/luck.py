"""Scores with the luck taken out.

The evaluation gives several measures of a deal's luck: one for each pair of styles in which the bots might play.
Each has a mean of 0, so any blend of them has too, if the deal itself has no say in the blend. Each deal takes the
blend that best fits the other deals. That is a ridge regression, with the deal left out.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import isqrt, sqrt
from typing import NamedTuple

import numpy as np

from arena.stats.intervals import Estimate, Z
from arena.store.outcomes import Array

RIDGE = 0.15
"""How firmly the blend keeps to its start, which is the mean over bots of equal styles."""
IMAGINED = 0.125
"""The squares of two imagined deals, 25 points either side of the mean."""
FLOOR = 0.5
"""Those of two at 50 points, as when a won game is forfeited. A short match may not have met such an upset yet."""


class Sums(NamedTuple):
    """Of deals' scores, which may be of several games."""

    deals: int
    total: float
    squares: float
    """About the mean of each game."""

    @property
    def variance(self) -> float:
        """Of one deal."""
        return max(self.squares + IMAGINED, FLOOR) / self.deals

    @property
    def variance_to_stop_by(self) -> float:
        """A test that looks again and again would stop just when no upset has come, so it allows for more."""
        return (self.squares + FLOOR) / self.deals

    def estimate(self, least: float = 0.0) -> Estimate:
        """The truth lies from `least` to 1, and so the interval is cut there. Cutting the mean would bias it."""
        student = Z + (Z**3 + Z) / (4 * self.deals)  # The first term of Fisher's series for t.
        mean, margin = self.total / self.deals, student * sqrt(self.variance / self.deals)
        return Estimate(mean, max(mean - margin, min(least, mean)), min(mean + margin, max(1.0, mean)), self.deals)


def sums(*by_game: Array) -> Sums:
    squares = sum(float(scores.var()) * len(scores) for scores in by_game)
    return Sums(sum(map(len, by_game)), sum(float(scores.sum()) for scores in by_game), squares)


def adjusted(scores: Array, lucks: Array) -> Array:
    """`lucks` has a row for each deal: a square of measures, by the bot's style and its rival's, flattened."""
    styles = isqrt(lucks.shape[1])
    usual = scores - lucks @ (np.eye(styles).ravel() / styles)
    if len(scores) < 3:
        return usual
    given = np.column_stack([np.ones(len(scores)), lucks])
    inverse = np.linalg.inv(given.T @ given + np.diag([0.0] + [RIDGE] * styles**2))
    fit, pulls = inverse @ (given.T @ usual), given @ inverse
    leverage = (pulls * given).sum(axis=1)
    without_each = fit - pulls * ((usual - given @ fit) / (1 - leverage))[:, None]
    return usual - (lucks * without_each[:, 1:]).sum(axis=1)


@dataclass
class Deals:
    """One bot's, against one rival in one game."""

    scores: list[float] = field(default_factory=list)
    lucks: list[Array] = field(default_factory=list)

    def add(self, scores: Iterable[float], lucks: Iterable[Array]) -> None:
        """The rotations of one deal."""
        self.scores.append(float(np.mean(list(scores))))
        self.lucks.append(np.mean(list(lucks), axis=0).ravel())

    def plain(self) -> Array:
        return np.array(self.scores)

    def adjusted(self) -> Array:
        return adjusted(self.plain(), np.array(self.lucks))
