"""One bot's scores against the rest of its table, as the games fell and with the luck taken out."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from arena.stats import luck
from arena.stats.luck import Deals, Sums
from arena.store.outcomes import Array
from arena.store.records import GameRecord, UnitResult


def score_of(record: GameRecord, bot: str) -> float:
    """The share of the others that it finished above. A shared place counts half."""
    others = list(record.ranks)
    own = others.pop(record.seats.index(bot))
    return fmean([1.0 if own < other else 0.5 if own == other else 0.0 for other in others])


class Scores:
    """Where luck was not measured, the adjusted scores are the plain ones."""

    def __init__(self, bot: str) -> None:
        self._bot = bot
        self.deals: dict[str, Deals] = defaultdict(Deals)
        """By game, or by whatever else tells one kind of table from another."""
        self.play_seconds = self.luck_seconds = 0.0

    def add(self, table: str, rotations: Sequence[UnitResult]) -> None:
        for index in range(len(rotations[0].games)):
            self.deals[table].add(
                [score_of(unit.games[index], self._bot) for unit in rotations],
                [self._luck_in(unit, index) for unit in rotations],
            )
        self.play_seconds += sum(unit.play_seconds for unit in rotations)
        self.luck_seconds += sum(unit.luck_seconds for unit in rotations)

    def _luck_in(self, unit: UnitResult, index: int) -> Array:
        if not unit.lucks:
            return np.zeros(1)
        seats = unit.games[index].seats
        return unit.lucks[index][seats.index(self._bot)].sum(axis=0) / (len(seats) - 1)

    def adjusted(self, *tables: str) -> Sums:
        """Of those tables, or of all."""
        return luck.sums(*(self.deals[table].adjusted() for table in tables or self.deals))

    @property
    def saving(self) -> float:
        """How many times as many deals the plain score would need, for the same interval."""
        return luck.sums(*(deals.plain() for deals in self.deals.values())).variance / self.adjusted().variance
