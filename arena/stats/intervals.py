"""95% intervals that take the deal, not the game, as what is independent."""

from dataclasses import dataclass
from math import sqrt
from typing import Any, NamedTuple, Self

Z = 1.96


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    size: int
    """How many values it rests on."""

    @property
    def could_be_even(self) -> bool:
        """Of a score: whether it is within noise of 50%."""
        return self.low <= 0.5 <= self.high

    def dump(self) -> list[float]:
        """Return the form that feedback folders and saved searches store."""
        return [self.value, self.low, self.high, self.size]

    @classmethod
    def load(cls, stored: list[float]) -> "Estimate":
        value, low, high, size = stored
        return cls(value=value, low=low, high=high, size=int(size))


@dataclass
class Tally:
    """A mean of values that arrive deal by deal."""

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
    def of_deals(cls, counts: Any, totals: Any) -> Self:
        """From arrays of each deal's number of values, and their sum."""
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
        """For values from 0 to 1: Wilson's interval, at as many independent games as the deals are worth."""
        mean, variance = self._moments()
        spread = mean * (1 - mean)
        # One imagined deal of the widest spread keeps a run of equal results from claiming certainty.
        worth = spread / (variance + spread / self.deals**2) if spread > 1e-12 else self.deals
        centre = (mean + z * z / (2 * worth)) / (1 + z * z / worth)
        margin = z * sqrt(max(spread, 0) / worth + z * z / (4 * worth**2)) / (1 + z * z / worth)
        return Estimate(mean, max(centre - margin, 0.0), min(centre + margin, 1.0), int(self.count))
