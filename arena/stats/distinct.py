"""Reduces games to their distinct results, each with a count. The order of play is lost."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arena.stats.pairs import PairTotals
from arena.store.outcomes import Array, Outcomes


@dataclass(frozen=True)
class DistinctResults:
    size: int
    """The number of bots."""
    players: int
    keys: Array
    """An integer that encodes each result, in ascending order."""
    counts: Array
    pairs: PairTotals
    """The same games by pair of bots, with their luck."""

    @cached_property
    def bots(self) -> Array:
        """A row for each place, from the first, and a column for each result."""
        return np.array(self._digits()[: self.players])

    @property
    def drawn(self) -> Array:
        """A row for each place except the last, which says whether that place tied with the next."""
        return np.array(self._digits()[self.players :], dtype=bool)

    def indices_of(self, outcomes: Outcomes) -> Array:
        """Return the index of each game's result. The games must be among those that were counted."""
        return np.searchsorted(self.keys, _keys(outcomes))

    def _digits(self) -> tuple[Array, ...]:
        return np.unravel_index(self.keys, _shape(self.size, self.players))

    def __add__(self, other: "DistinctResults") -> "DistinctResults":
        keys, indices = np.unique(np.concatenate([self.keys, other.keys]), return_inverse=True)
        counts = np.bincount(indices, np.concatenate([self.counts, other.counts]))
        return DistinctResults(self.size, self.players, keys, counts, self.pairs + other.pairs)


def _shape(size: int, players: int) -> tuple[int, ...]:
    return (max(size, 1),) * players + (2,) * (players - 1)


def _keys(outcomes: Outcomes) -> Array:
    """Encode each game's result as an integer. Seats that tie keep their order, as in `trueskill.rate`."""
    size, players = len(outcomes.names), outcomes.players
    columns = [
        (outcomes.ranks[:, seat].astype(np.int32) * players + seat) << 16 | outcomes.seats[:, seat]
        for seat in range(players)
    ]
    for end in range(players - 1, 0, -1):  # A bubble sort of whole columns: numpy is slow along short rows.
        for place in range(end):
            pair = columns[place : place + 2]
            columns[place : place + 2] = np.minimum(*pair), np.maximum(*pair)
    ranks = [(column >> 16) // players for column in columns]
    drawn = [ranks[place] == ranks[place + 1] for place in range(players - 1)]
    return np.ravel_multi_index([*(column & 0xFFFF for column in columns), *drawn], _shape(size, players))


def count_distinct(outcomes: Outcomes) -> DistinctResults:
    keys, counts = np.unique(_keys(outcomes), return_counts=True)
    return DistinctResults(
        len(outcomes.names), outcomes.players, keys, counts.astype(float), PairTotals.of(outcomes)
    )
