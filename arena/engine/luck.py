"""All chance in a game, as numbered streams of a keyed hash.

A hash, since a bot must not predict the next roll from those it has seen, and since Python does not
promise that `shuffle` or `choice` keep their sequences. Streams, so that one seat's dice stay the same
when another seat's moves differ.
"""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any, Final, TypeVar, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.numbers import Numbers, numbers, zeros

BLOCK: Final = 64
ROLLS_OF_TWO_DICE: Final = 36
STRIDE: Final = 13
"""Through those rolls. It reaches them all, and a few steps already vary both dice."""
_blake2b: Final = blake2b

Item = TypeVar("Item")


@final
@mypyc_attr(acyclic=True)
class Luck:
    def __init__(self, key: bytes, blocks: list[bytes], used: Numbers, loaded: i64 = 0) -> None:
        self.key: Final = key
        self.blocks: Final = blocks
        self.used: Final = used
        self.loaded = loaded
        """The next dice, where they are fixed: a decimal digit each, the lowest first. No real game has any."""

    def below(self, limit: i64, stream: i64 = 0) -> i64:
        """A number from 0 to `limit - 1`, each equally likely. The limit is at most 65,536."""
        if not 0 < limit <= 65536:
            raise ValueError("the limit must be from 1 to 65,536")
        span = 256 if limit <= 256 else 65536
        while True:
            number = self._byte(stream)
            if limit > 256:
                number = number << 8 | self._byte(stream)
            result = number % limit
            if number - result + limit <= span:
                return result

    def die(self, stream: i64 = 0) -> i64:
        if self.loaded:
            roll = self.loaded % 10
            self.loaded //= 10
            return roll
        while True:  # As `below(6)`, with a division that the compiler can prepare.
            number = self._byte(stream)
            if number < 252:
                return number % 6 + 1

    def shuffled(self, items: Iterable[Item], stream: i64 = 0) -> list[Item]:
        listed = list(items)
        order = numbers(list(range(len(listed))))
        self.shuffle(order, stream)
        return list(order.look_up(listed))

    def shuffle(self, cards: Numbers, stream: i64 = 0) -> None:
        for last in range(cards.size - 1, 0, -1):
            other, card = self.below(last + 1, stream), cards.at(last)
            cards.set(last, cards.at(other))
            cards.set(other, card)

    def take(self, cards: Numbers, stream: i64 = 0) -> i64:
        """Removes one of the cards at random."""
        return cards.take(self.below(cards.size, stream))

    def take_from(self, items: list[Item], stream: i64 = 0) -> Item:
        """As `take` does, from any list."""
        index = self.below(len(items), stream)
        items[index], items[-1] = items[-1], items[index]
        return items.pop()

    def bytes_used(self) -> i64:
        total: i64 = 0
        for stream in range(self.used.size):
            total += self.used.at(stream)
        return total

    def _byte(self, stream: i64) -> i64:
        used = self.used.at(stream)
        self.used.set(stream, used + 1)
        if used & (BLOCK - 1) == 0:
            self._next_block(stream, used)
        return self.blocks[stream][used & (BLOCK - 1)]

    def _next_block(self, stream: i64, used: i64) -> None:
        label = int(used << 8 | stream).to_bytes(8, "little")
        self.blocks[stream] = _blake2b(label + self.key).digest()

    def copy(self) -> Luck:
        return Luck(self.key, self.blocks.copy(), self.used.copy(), self.loaded)

    def __reduce__(self) -> tuple[Any, ...]:
        return Luck, (self.key, self.blocks, self.used, self.loaded)


def new_luck(key: bytes, streams: i64) -> Luck:
    return Luck(key, [b""] * streams, zeros(streams))


def spread_evenly(key: bytes, streams: i64, count: i64) -> list[Luck]:
    """Any 36 of them in a row have each roll of the next two dice once. They are otherwise independent."""
    roll = new_luck(key, 1).below(ROLLS_OF_TWO_DICE)
    lucks = [new_luck(key + int(number).to_bytes(4, "little"), streams) for number in range(count)]
    for luck in lucks:
        luck.loaded = (roll % 6 + 1) + 10 * (roll // 6 + 1)
        roll = (roll + STRIDE) % ROLLS_OF_TWO_DICE
    return lucks
