"""The seats, ranks and faults of many games, as numpy arrays."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from arena.store.records import FaultKind, deal_id, game_id

Array = Any  # A numpy array. Its stubs lose the type in most arithmetic.
OVERALL = "overall"
LUCK_TYPE = np.dtype("<f4")
FAULT_KINDS = ("", *map(str, FaultKind))


@dataclass(frozen=True)
class Outcomes:
    """The games are in stored order. `seats`, `ranks` and `faults` have a row per game and a column per seat."""

    names: Sequence[str]
    """The keys of the entrants."""
    game_ids: Sequence[str]
    ids: Array
    rounds: Array
    games: Array
    """Indexes into `game_ids`."""
    seats: Array
    """Indexes into `names`."""
    ranks: Array
    faults: Array
    """Indexes into FAULT_KINDS."""
    luck: Array = None
    """For each game and pair of seats: what luck added to the lower seat's score. None if luck is not wanted.

    It is 0 in a game whose luck has not been measured.
    """

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def players(self) -> int:
        return int(self.seats.shape[1])

    @property
    def deals(self) -> Array:
        """For each game, a number that only the rotations of its deal share."""
        return deal_id(self.ids, self.players)

    def where(self, chosen: Array) -> "Outcomes":
        """Select games by a boolean mask, or by row numbers."""
        columns = ["ids", "rounds", "games", "seats", "ranks", "faults", *([] if self.luck is None else ["luck"])]
        rows = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return replace(self, **{name: getattr(self, name).take(rows, axis=0) for name in columns})

    def of(self, scope: str) -> "Outcomes":
        """Select the games of one game id, or all of them for OVERALL."""
        whole = scope == OVERALL or list(self.game_ids) == [scope]
        return self if whole else self.where(self.games == self.game_ids.index(scope))

    def among(self, bots: Collection[str]) -> Array:
        """Return a mask of the games in which every seat is one of those bots."""
        return np.array([name in bots for name in self.names], dtype=bool)[self.seats].all(axis=1)

    def has_any(self, bots: Collection[str]) -> Array:
        """Return a mask of the games that include at least one of those bots."""
        return ~self.among(set(self.names) - set(bots))

    def with_two_of(self, bots: Collection[str]) -> Array:
        """Return a mask of the games that include at least two of those bots."""
        return np.array([name in bots for name in self.names], dtype=bool)[self.seats].sum(axis=1) >= 2

    def without(self, bots: Collection[str]) -> "Outcomes":
        return self.where(~self.has_any(bots)) if bots else self

    def only(self, bots: Sequence[str]) -> "Outcomes":
        """Select the games among those bots, and renumber the bots in that order."""
        numbers = {bot: number for number, bot in enumerate(bots)}
        renumbered = np.array([numbers.get(name, 0) for name in self.names], dtype=self.seats.dtype)
        games = self.where(self.among(numbers))
        return replace(games, names=list(bots), seats=renumbered[games.seats])

    def present(self) -> list[str]:
        """Return the bots that have played."""
        return [self.names[bot] for bot in np.flatnonzero(self.count()).tolist()]

    def in_schedule_order(self) -> "Outcomes":
        return self.where(np.argsort(self.ids))

    def count(self, chosen: Array | None = None) -> Array:
        """Count the seats of each bot. `chosen` is a mask of the seats to count, shaped like `seats`."""
        return np.bincount(self.seats.ravel() if chosen is None else self.seats[chosen], minlength=len(self.names))

    def records(self) -> Array:
        """Return a row for each bot: its games, wins, draws and faults."""
        first = (self.ranks == 1) & (self.faults == 0)
        sole = (first.view(np.int8) @ np.ones(self.players, np.int8) == 1)[:, None]
        counts = (self.count(), self.count(first & sole), self.count(first & ~sole), self.count(self.faults > 0))
        return np.stack(counts, axis=1)

    def duels(self) -> Iterator[tuple[Array, Array, Array, Array]]:
        """Yield, for each pair of seats: their bots, the first one's score (1, 0.5 or 0), and its luck."""
        for pair, (one, other) in enumerate(combinations(range(self.players), 2)):
            score = (np.sign(self.ranks[:, other] - self.ranks[:, one]) + 1) / 2
            luck = np.zeros(len(self)) if self.luck is None else self.luck[:, pair]
            yield self.seats[:, one].astype(np.int64), self.seats[:, other].astype(np.int64), score, luck

    def pair_totals(self) -> tuple[Array, Array]:
        """Return two matrices, by bot and opponent: total score and games. A double forfeit scores 0 for both."""
        size = len(self.names)
        scores, games = np.zeros((size, size)), np.zeros((size, size))
        for (one, other, score, _), seats in zip(self.duels(), combinations(range(self.players), 2), strict=True):
            cell, counts = one * size + other, (self.faults[:, seats[0]] == 0) | (self.faults[:, seats[1]] == 0)
            won, lost, played = (
                np.bincount(cell, weights, size * size).reshape(size, size)
                for weights in (score * counts, (1 - score) * counts, None)
            )
            scores += won + lost.T
            games += played + played.T
        return scores, games

    def by_round(self) -> dict[int, "Outcomes"]:
        order = np.argsort(self.rounds, kind="stable")
        rounds, starts = np.unique(self.rounds[order], return_index=True)
        return dict(zip(rounds.tolist(), map(self.where, np.split(order, starts[1:])), strict=False))


def from_blocks(names: Sequence[str], game_ids: Sequence[str], players: int, rows: list[Any]) -> Outcomes:
    """Unpack stored blocks. A row has the round, game, first game id, stride, game count and packed outcomes."""
    rounds, games, firsts, strides, counts, packed = zip(*rows, strict=True) if rows else ((),) * 6
    sizes = np.array(counts, dtype=np.int64)

    def each(values: Sequence[Any], kind: type = np.int32) -> Array:
        return np.repeat(np.array(values, dtype=kind), sizes)

    within = np.arange(sizes.sum(), dtype=np.int32) - each((sizes.cumsum() - sizes).tolist())
    cells = np.frombuffer(b"".join(packed), dtype="<i2").reshape(len(within), players, 3)
    seats, ranks, faults = (np.ascontiguousarray(cells[:, :, column]) for column in range(3))
    ids = game_id(each(firsts), each(strides), within, players)
    indexes = each([game_ids.index(game) for game in games], np.int8)
    return Outcomes(names, game_ids, ids, each(rounds), indexes, seats, ranks, faults)


def with_luck(outcomes: Outcomes, blocks: Iterable[tuple[int, bytes | None]]) -> Outcomes:
    """Attach the stored luck. `blocks` has each block's number of games, and its packed luck if it has any."""
    pairs = comb(outcomes.players, 2)
    packed = b"".join(luck or bytes(games * pairs * LUCK_TYPE.itemsize) for games, luck in blocks)
    return replace(outcomes, luck=np.frombuffer(packed, LUCK_TYPE).reshape(len(outcomes), pairs))
