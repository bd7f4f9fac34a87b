"""All chance in a game, as numbered streams of a keyed hash.

A hash, since a bot must not predict the next roll from those it has seen, and since Python does not
promise that `shuffle` or `choice` keep their sequences. Streams, so that one seat's dice stay the same
when another seat's moves differ.
"""

from hashlib import blake2b
from typing import Final

from mypy_extensions import i64

from arena.engine.numbers import Numbers, numbers

BLOCK: Final = 64


class Luck:
    def __init__(self, key: bytes, blocks: list[bytes], used: Numbers) -> None:
        self.key = key
        self.blocks = blocks
        self.used = used

    def copy(self) -> "Luck":
        return Luck(self.key, self.blocks.copy(), self.used.copy())

    def byte(self, stream: i64) -> i64:
        used = self.used.at(stream)
        self.used.set(stream, used + 1)
        if used & (BLOCK - 1) == 0:
            label = int(used << 8 | stream).to_bytes(8, "little")
            self.blocks[stream] = blake2b(label + self.key).digest()
        return self.blocks[stream][used & (BLOCK - 1)]

    def below(self, stream: i64, limit: i64) -> i64:
        """A number from 0 to `limit - 1`, each equally likely. The limit is at most 65,536."""
        span = 256 if limit <= 256 else 65536
        while True:
            number = self.byte(stream)
            if limit > 256:
                number = number << 8 | self.byte(stream)
            result = number % limit
            if number - result + limit <= span:
                return result

    def die(self, stream: i64) -> i64:
        return self.below(stream, 6) + 1

    def pick(self, stream: i64, choices: Numbers) -> i64:
        return choices.at(self.below(stream, choices.size))

    def take(self, stream: i64, cards: Numbers) -> i64:
        """Removes one of the cards at random."""
        return cards.take(self.below(stream, cards.size))

    def shuffle(self, stream: i64, cards: Numbers) -> None:
        for last in range(cards.size - 1, 0, -1):
            other, card = self.below(stream, last + 1), cards.at(last)
            cards.set(last, cards.at(other))
            cards.set(other, card)


def new_luck(key: bytes, streams: i64) -> Luck:
    return Luck(key, [b""] * streams, numbers([0] * streams))
