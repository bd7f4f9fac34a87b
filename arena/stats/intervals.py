"""95% confidence intervals that treat deals as independent. The games of one deal are correlated."""

from dataclasses import dataclass
from math import sqrt
from typing import Any, NamedTuple, Self

Z = 1.96


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    size: int
    """The number of observations."""

    @property
    def could_be_even(self) -> bool:
        """Whether a score of 50% is inside the interval."""
        return self.low <= 0.5 <= self.high


@dataclass
class Tally:
    """Accumulates a mean of values that are grouped by deal."""

    deals: int = 0
    count: float = 0
    total: float = 0.0
    count_squares: float = 0.0
    total_squares: float = 0.0
    products: float = 0.0
    _deal: int = -1
    _deal_count: float = 0
    _deal_total: float = 0.0

    @classmethod
    def from_deals(cls, counts: Any, totals: Any) -> Self:
        """Build a tally from two arrays: the number of values in each deal, and their sum."""
        sums = (counts.sum(), totals.sum(), counts @ counts, totals @ totals, counts @ totals)
        count, total, count_squares, total_squares, products = map(float, sums)
        return cls(int((counts > 0).sum()), count, total, count_squares, total_squares, products)

    def add(self, deal: int, value: float) -> None:
        if deal != self._deal:
            self.deals += 1
            self._deal, self._deal_count, self._deal_total = deal, 0, 0.0
        count, total = self._deal_count, self._deal_total
        self._deal_count, self._deal_total = count + 1, total + value
        self.count += 1
        self.total += value
        self.count_squares += 2 * count + 1
        self.total_squares += value * (2 * total + value)
        self.products += self._deal_count * self._deal_total - count * total

    def _moments(self) -> tuple[float, float]:
        mean = self.total / self.count
        residuals = self.total_squares - 2 * mean * self.products + mean**2 * self.count_squares
        return mean, max(residuals, 0.0) / self.count**2 * self.deals / max(self.deals - 1, 1)

    def mean(self) -> Estimate:
        mean, variance = self._moments()
        margin = Z * sqrt(variance) if self.deals > 1 else mean
        return Estimate(mean, max(mean - margin, 0.0), mean + margin, int(self.count))

    def share(self, z: float = Z) -> Estimate:
        """Estimate a proportion, for values from 0 to 1. This is Wilson's interval at the effective sample size."""
        mean, variance = self._moments()
        spread = mean * (1 - mean)
        # One pseudo-deal of maximum variance stops a run of equal results from giving a zero-width interval.
        effective_size = spread / (variance + spread / self.deals**2) if spread > 1e-12 else self.deals
        centre = (mean + z * z / (2 * effective_size)) / (1 + z * z / effective_size)
        error = sqrt(max(spread, 0) / effective_size + z * z / (4 * effective_size**2))
        margin = z * error / (1 + z * z / effective_size)
        return Estimate(mean, max(centre - margin, 0.0), min(centre + margin, 1.0), int(self.count))
