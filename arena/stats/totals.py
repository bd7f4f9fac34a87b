"""What any number of games add up to, for a leaderboard. They are added a part at a time, so memory stays flat."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from arena.stats.distinct import Distinct, distinct
from arena.store.outcomes import FAULT_KINDS, Array, Outcomes


@dataclass(frozen=True)
class Totals:
    results: Distinct
    records: Array
    """As `Outcomes.records` has them."""
    faults: Array
    """By bot, and by place in FAULT_KINDS."""

    @classmethod
    def of(cls, outcomes: Outcomes) -> Self:
        return cls(distinct(outcomes)[0], outcomes.records(), faults_by_kind(outcomes))

    @property
    def games(self) -> int:
        return int(self.results.counts.sum())

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(self.results + other.results, self.records + other.records, self.faults + other.faults)


def faults_by_kind(outcomes: Outcomes) -> Array:
    faulted, shape = outcomes.faults > 0, (len(outcomes.names), len(FAULT_KINDS))
    cells = outcomes.seats[faulted].astype(np.int64) * len(FAULT_KINDS) + outcomes.faults[faulted]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
