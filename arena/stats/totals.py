"""Adds up games, for a leaderboard or by round. Games are added in parts, so memory use stays constant."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from arena.stats.crosstable import Pair
from arena.stats.distinct import DistinctResults, count_distinct
from arena.store.outcomes import FAULT_KINDS, Array, Outcomes


@dataclass(frozen=True)
class Totals:
    results: DistinctResults
    records: Array
    """A row for each bot: its games, wins, draws and faults."""
    faults: Array
    """The number of faults, by bot and by index in FAULT_KINDS."""

    @classmethod
    def of(cls, outcomes: Outcomes) -> Self:
        return cls(count_distinct(outcomes), outcomes.records(), faults_by_kind(outcomes))

    @property
    def games(self) -> int:
        return int(self.results.counts.sum())

    @property
    def has_luck(self) -> bool:
        return self.results.pairs.has_luck

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(self.results + other.results, self.records + other.records, self.faults + other.faults)


def faults_by_kind(outcomes: Outcomes) -> Array:
    faulted, shape = outcomes.faults > 0, (len(outcomes.names), len(FAULT_KINDS))
    cells = outcomes.seats[faulted].astype(np.int64) * len(FAULT_KINDS) + outcomes.faults[faulted]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


class RoundTotals:
    def __init__(self) -> None:
        self.games = 0
        self.by_bot: dict[str, float] = defaultdict(float)
        """Each bot's total score."""
        self.scores: dict[Pair, float] = defaultdict(float)
        """The first bot's total score against the second."""
        self.meetings: Counter[Pair] = Counter()

    def add(self, games: Outcomes) -> None:
        self.games += len(games)
        scores, meetings = games.pair_totals()
        for one, other in np.argwhere(meetings).tolist():
            pair, score = (games.names[one], games.names[other]), float(scores[one, other])
            self.by_bot[pair[0]] += score
            self.scores[pair] += score
            self.meetings[pair] += int(meetings[one, other])


def round_totals(parts: Iterable[Outcomes]) -> dict[int, RoundTotals]:
    """Return the totals by round. Looking up a round that has no games yet gives empty totals."""
    rounds: dict[int, RoundTotals] = defaultdict(RoundTotals)
    for part in parts:
        for number, games in part.by_round().items():
            rounds[number].add(games)
    return rounds
