"""The cards, as a bot sees them."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property

from arena.engine.interning import Interned
from arena.games.four_armies import codes


class Suit(StrEnum):
    HEARTS = "hearts"
    SPADES = "spades"
    DIAMONDS = "diamonds"
    CLUBS = "clubs"


class Rank(IntEnum):
    ACE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13


SUITS = tuple(Suit)


@dataclass(frozen=True, eq=False, repr=False)
class Card(Interned):
    rank: Rank
    suit: Suit

    @cached_property
    def _code(self) -> int:
        return SUITS.index(self.suit) * codes.ARMY_SIZE + self.rank - 1

    @cached_property
    def value(self) -> int:
        return codes.value_of(self._code)

    @cached_property
    def full_health(self) -> int:
        return codes.full_health(self._code)

    def __repr__(self) -> str:
        return {1: "A", 11: "J", 12: "Q", 13: "K"}.get(self.rank, str(int(self.rank))) + self.suit[0].upper()


CARDS = tuple(Card(rank, suit) for suit in Suit for rank in Rank)
