"""The interval of a luck-adjusted score."""

from math import sqrt
from typing import NamedTuple

from arena.stats.intervals import Estimate, Z
from arena.store.outcomes import Array

PRIOR_SQUARES = 0.0625
"""The square of one pseudo-deal, 25 points from the mean."""
UPSET_SQUARES = 0.5
"""The squares of two deals in which a won game is forfeited. A short match may not have seen such an upset yet."""


class ScoreSums(NamedTuple):
    """The sums of deals' scores, which may come from several games."""

    deals: int
    total: float
    squares: float
    """The sum of squared deviations from each game's own mean."""

    @property
    def variance(self) -> float:
        """A forfeit throws away the bot's chance of winning, so an upset is larger in a one-sided match."""
        leader = min(0.5 + abs(self.total / self.deals - 0.5), 1)
        return max(self.squares + PRIOR_SQUARES, UPSET_SQUARES * leader**2) / self.deals

    @property
    def stopping_variance(self) -> float:
        """A larger variance for sequential tests, which tend to stop before any upset has happened."""
        return (self.squares + UPSET_SQUARES) / self.deals

    def estimate(self, least: float = 0.0) -> Estimate:
        return estimate_mean(self.total / self.deals, self.deals, self.variance, self.deals, least)


def estimate_mean(mean: float, deals: int, variance: float, degrees: float, least: float = 0.0) -> Estimate:
    """Return the mean, with its interval clipped to the range `least` to 1. Clipping the mean would bias it.

    `variance` is that of one deal. It was estimated with that many degrees of freedom.
    """
    student = Z + (Z**3 + Z) / (4 * degrees)  # The first term of Fisher's series for t.
    margin = student * sqrt(variance / deals)
    return Estimate(mean, max(mean - margin, min(least, mean)), min(mean + margin, max(1.0, mean)), deals)


def sum_scores(*by_game: Array) -> ScoreSums:
    squares = sum(float(scores.var()) * len(scores) for scores in by_game)
    return ScoreSums(sum(map(len, by_game)), sum(float(scores.sum()) for scores in by_game), squares)
