"""The random number generator of a game: numbered streams of bytes from a keyed hash.

A hash is used because a bot must not be able to predict the next roll from earlier rolls, and because Python does
not guarantee that `shuffle` and `choice` keep their sequences between versions. The streams are independent, so
that one seat's dice stay the same when another seat plays different moves.
"""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any, Final, TypeVar, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.numbers import IntList, int_list, zeros

BLOCK_SIZE: Final = 64  # The bytes in one hash.
ROLLS_OF_TWO_DICE: Final = 36
ROLL_STRIDE: Final = 13
"""This is added to a roll's index, modulo 36. It visits every roll, and changes both dice at each step."""
_blake2b: Final = blake2b

Item = TypeVar("Item")


@final
@mypyc_attr(acyclic=True)
class Luck:
    """A seeded source of dice and shuffles. Each stream has its current hash block and a count of bytes used."""

    def __init__(self, key: bytes, blocks: list[bytes], used: IntList, preset_dice: i64 = 0) -> None:
        self.key: Final = key
        self.blocks: Final = blocks
        self.used: Final = used
        self.preset_dice = preset_dice
        """Preset rolls for the next dice, one decimal digit each, lowest digit first. This is 0 in real games."""
        self.strata: Strata | None = None
        """Set only while the outcomes of a move are sampled. It then supplies the random numbers."""

    def below(self, limit: i64, stream: i64 = 0) -> i64:
        """Return a uniformly random number from 0 to `limit - 1`. The limit is at most 65,536."""
        if not 0 < limit <= 65536:
            raise ValueError("luck.below() expects a limit from 1 to 65,536")
        if self.strata is not None:
            return self.strata.below(limit, stream)
        span = 256 if limit <= 256 else 65536
        while True:
            number = self._byte(stream)
            if limit > 256:
                number = number << 8 | self._byte(stream)
            result = number % limit
            if number - result + limit <= span:
                return result

    def die(self, stream: i64 = 0) -> i64:
        if self.preset_dice:
            roll = self.preset_dice % 10
            self.preset_dice //= 10
            return roll
        if self.strata is not None:
            return self.strata.below(6, stream) + 1
        while True:  # The same as `below(6)`, but the compiler can optimise division by a constant.
            number = self._byte(stream)
            if number < 252:
                return number % 6 + 1

    def shuffled(self, items: Iterable[Item], stream: i64 = 0) -> list[Item]:
        listed = list(items)
        order = int_list(list(range(len(listed))))
        self.shuffle(order, stream)
        return list(order.look_up(listed))

    def shuffle(self, cards: IntList, stream: i64 = 0) -> None:
        for last in range(cards.size - 1, 0, -1):
            other, card = self.below(last + 1, stream), cards.at(last)
            cards.set(last, cards.at(other))
            cards.set(other, card)

    def pop_random(self, cards: IntList, stream: i64 = 0) -> i64:
        """Remove and return a random card. The order of the remaining cards changes."""
        return cards.swap_remove(self.below(cards.size, stream))

    def pop_random_item(self, items: list[Item], stream: i64 = 0) -> Item:
        """Remove and return a random item of a Python list. The order of the remaining items changes."""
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
        if used & (BLOCK_SIZE - 1) == 0:
            self._next_block(stream, used)
        return self.blocks[stream][used & (BLOCK_SIZE - 1)]

    def _next_block(self, stream: i64, used: i64) -> None:
        label = int(used << 8 | stream).to_bytes(8, "little")
        self.blocks[stream] = _blake2b(label + self.key).digest()

    def copy(self) -> Luck:
        return Luck(self.key, self.blocks.copy(), self.used.copy(), self.preset_dice)

    def __reduce__(self) -> tuple[Any, ...]:
        return Luck, (self.key, self.blocks, self.used, self.preset_dice)


@final
class Strata:
    """Random numbers for `count` samples of one move, spread evenly by Latin hypercube sampling.

    For example, the first card that 13 samples draw from 13 cards is a different card in each. Every sample on its
    own is still uniformly random, so a mean over the samples has no bias, but much less noise.
    """

    def __init__(self, source: Luck, streams: i64, count: i64) -> None:
        self._source: Final = source
        self._count: Final = count
        self._calls: Final = zeros(streams)
        self._orders: Final[dict[int, IntList]] = {}
        """For each call of each stream: the part of the range that each sample gets."""
        self._sample: i64 = 0

    def begin_sample(self, sample: i64) -> None:
        self._sample = sample
        for stream in range(self._calls.size):
            self._calls.set(stream, 0)

    def is_used(self) -> bool:
        return len(self._orders) > 0

    def below(self, limit: i64, stream: i64) -> i64:
        call = self._calls.at(stream) * self._calls.size + stream
        self._calls.increment(stream, 1)
        order = self._orders.get(call)
        if order is None:
            order = self._orders[call] = zeros(self._count)
            for part in range(self._count):
                order.set(part, part)
            self._source.shuffle(order)
        return (order.at(self._sample) * limit + self._source.below(limit)) // self._count


def new_luck(key: bytes, streams: i64) -> Luck:
    return Luck(key, [b""] * streams, zeros(streams))


def stratified_lucks(key: bytes, streams: i64, count: i64) -> list[Luck]:
    """Return `count` generators, such that any 36 in a row cover every roll of the next two dice once.

    After those two dice, the generators are independent.
    """
    roll = new_luck(key, 1).below(ROLLS_OF_TWO_DICE)
    lucks = [new_luck(key + int(number).to_bytes(4, "little"), streams) for number in range(count)]
    for luck in lucks:
        luck.preset_dice = (roll % 6 + 1) + 10 * (roll // 6 + 1)
        roll = (roll + ROLL_STRIDE) % ROLLS_OF_TWO_DICE
    return lucks
