"""The integer code of each Reinforcements move.

Results store these codes, and training actions are numbered in their order, so they must never change.
"""

from mypy_extensions import i64

from arena.games.reinforcements.cards import Card


def _code(kind: i64, card: i64, opponent: i64, stack: i64, position: i64) -> i64:
    return kind << 12 | card << 7 | opponent << 5 | stack << 2 | position


def found(card: Card) -> i64:
    return _code(0, card.number, 0, 0, 0)


def attack(card: Card, opponent: i64, stack: i64 = 0, position: i64 = 0) -> i64:
    return _code(1, card.number, opponent, stack, position)


def defend(card: Card, stack: i64) -> i64:
    return _code(2, card.number, 0, stack, 0)


def discard(card: Card) -> i64:
    return _code(3, card.number, 0, 0, 0)


def adapt(card: Card, stack: i64, position: i64) -> i64:
    return _code(4, card.number, 0, stack, position)


def reorder(stack: i64, first: i64, second: i64) -> i64:
    return _code(5, 0, second, stack, first)


def red_totem() -> i64:
    return _code(6, 0, 0, 0, 0)


def blue_totem() -> i64:
    return _code(7, 0, 0, 0, 0)


def green_totem(card: Card) -> i64:
    return _code(8, card.number, 0, 0, 0)


def union_totem(opponent: i64, stack: i64) -> i64:
    return _code(9, 0, opponent, stack, 0)


def end_turn() -> i64:
    return _code(10, 0, 0, 0, 0)
