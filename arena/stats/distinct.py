"""Games reduced to their different results, each with a count. The order of play is gone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arena.store.outcomes import Array, Outcomes

FEW_KEYS = 1 << 22


@dataclass(frozen=True)
class Distinct:
    size: int
    """The number of bots."""
    players: int
    keys: Array
    """A number for each result, in rising order."""
    counts: Array

    @cached_property
    def bots(self) -> Array:
        """A row for each place, from the first, and a column for each result."""
        return np.array(self._digits()[: self.players])

    @property
    def drawn(self) -> Array:
        """A row for each place but the last: whether it tied with the next."""
        return np.array(self._digits()[self.players :], dtype=bool)

    def _digits(self) -> tuple[Array, ...]:
        return np.unravel_index(self.keys, _shape(self.size, self.players))

    def __add__(self, other: "Distinct") -> "Distinct":
        keys, which = np.unique(np.concatenate([self.keys, other.keys]), return_inverse=True)
        counts = np.bincount(which, np.concatenate([self.counts, other.counts]))
        return Distinct(self.size, self.players, keys, counts)


def _shape(size: int, players: int) -> tuple[int, ...]:
    return (max(size, 1),) * players + (2,) * (players - 1)


def _keys(outcomes: Outcomes) -> Array:
    """Seats that tie keep their order, as in `trueskill.rate`."""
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


def distinct(outcomes: Outcomes) -> tuple[Distinct, Array]:
    """With the number of each game's result."""
    keys = _keys(outcomes)
    if len(keys) and keys.max() < min(FEW_KEYS, 20 * len(keys)):  # Counting is then much quicker than sorting.
        counts = np.bincount(keys)
        found, which = np.flatnonzero(counts), (np.cumsum(counts > 0) - 1)[keys]
        counts = counts[found]
    else:
        found, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return Distinct(len(outcomes.names), outcomes.players, found, counts.astype(float)), which
