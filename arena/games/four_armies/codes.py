"""The integer code of each 4 Armies move.

Results store these codes, and training actions are numbered in their order, so they must never change.
"""

from mypy_extensions import i64

from arena.games.four_armies.cards import SUITS, Card, Suit


def choose_suit(suit: Suit) -> i64:
    return SUITS.index(suit)


def attack(card: Card, opponent: i64) -> i64:
    return 1 << 8 | opponent << 6 | card.number


def defend(card: Card) -> i64:
    return 2 << 8 | card.number


def heal(card: Card) -> i64:
    return 3 << 8 | card.number


def revive(card: Card) -> i64:
    return 4 << 8 | card.number


def decline() -> i64:
    return 5 << 8
