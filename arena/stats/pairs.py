"""Adds up the deals of each pair of bots. Their games share a deal's luck, so a deal is one observation."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from arena.store.outcomes import Array, Outcomes

MAX_GAME_IDS = 128


class DealSums(NamedTuple):
    """Sums over deals of the first bot's mean score in each. Every field has one item for each row of totals."""

    deals: Array
    scores: Array
    squares: Array
    luck: Array
    adjusted_squares: Array
    """The squares of the scores, after their luck is subtracted."""

    @property
    def adjusted(self) -> Array:
        return self.scores - self.luck

    @property
    def deviations(self) -> Array:
        """The sum of the squared differences between the scores and their mean."""
        return np.maximum(self.squares - self.scores**2 / self.deals, 0)

    @property
    def adjusted_deviations(self) -> Array:
        return np.maximum(self.adjusted_squares - self.adjusted**2 / self.deals, 0)


@dataclass(frozen=True)
class PairTotals:
    """There is a row for each pair of bots that has met, in each game. A pair's lower-numbered bot is first."""

    size: int
    """The number of bots."""
    keys: Array
    """An integer that encodes each row's bots and game, in ascending order."""
    sums: DealSums
    has_luck: bool
    """Whether the luck of any of the games is known."""

    @classmethod
    def of(cls, outcomes: Outcomes) -> Self:
        """Add up the outcomes, which must have whole deals."""
        size, keys, scores, lucks = len(outcomes.names), [], [], []
        deals, games = outcomes.deals.astype(np.int64), outcomes.games.astype(np.int64)
        for one, other, score, luck in outcomes.duels():
            pair = np.minimum(one, other) * size + np.maximum(one, other)
            keys.append((deals * size * size + pair) * MAX_GAME_IDS + games)
            scores.append(np.where(one < other, score, 1 - score))
            lucks.append(np.where(one < other, luck, -luck))
        unique, group, counts = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
        score, luck = (np.bincount(group, np.concatenate(values)) / counts for values in (scores, lucks))
        by_deal = DealSums(np.ones(len(score)), score, score**2, luck, (score - luck) ** 2)
        has_luck = outcomes.luck is not None and bool(outcomes.luck.any())
        return cls(size, *_add_by_key(unique % (max(size, 1) ** 2 * MAX_GAME_IDS), by_deal), has_luck)

    def __add__(self, other: "PairTotals") -> "PairTotals":
        sums = DealSums(*map(np.concatenate, zip(self.sums, other.sums, strict=True)))
        keys = np.concatenate([self.keys, other.keys])
        return PairTotals(self.size, *_add_by_key(keys, sums), self.has_luck or other.has_luck)

    @property
    def bots(self) -> tuple[Array, Array]:
        """The first and the second bot of each row."""
        return np.divmod(self.keys // MAX_GAME_IDS, max(self.size, 1))

    @property
    def games(self) -> Array:
        return self.keys % MAX_GAME_IDS

    def by_bot(self, values: Array) -> Array:
        """Add each row's value to both of its bots."""
        return sum(np.bincount(bots, values, self.size) for bots in self.bots)

    def over_games(self) -> tuple["PairTotals", Array]:
        """Return totals with one row for each pair, and the index in them of each of this object's rows."""
        pairs = self.keys - self.games
        merged = PairTotals(self.size, *_add_by_key(pairs, self.sums), self.has_luck)
        return merged, np.searchsorted(merged.keys, pairs)


def _add_by_key(keys: Array, sums: DealSums) -> tuple[Array, DealSums]:
    unique, rows = np.unique(keys, return_inverse=True)
    return unique, DealSums(*(np.bincount(rows, column, len(unique)).astype(float) for column in sums))
