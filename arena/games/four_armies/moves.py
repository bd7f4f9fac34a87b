"""The moves of 4 Armies."""

from dataclasses import dataclass

from arena.engine.moves import Move
from arena.games.four_armies import codes
from arena.games.four_armies.cards import CARDS, SUITS, Card, Suit


@dataclass(frozen=True, eq=False, slots=True)
class ChooseSuit(Move):
    suit: Suit

    def __str__(self) -> str:
        return f"choose {self.suit}"


@dataclass(frozen=True, eq=False, slots=True)
class Attack(Move):
    card: Card
    opponent: int

    def __str__(self) -> str:
        return f"attack {self.card} {self.opponent}"


@dataclass(frozen=True, eq=False, slots=True)
class Defend(Move):
    card: Card

    def __str__(self) -> str:
        return f"defend {self.card}"


@dataclass(frozen=True, eq=False, slots=True)
class Heal(Move):
    card: Card

    def __str__(self) -> str:
        return f"heal {self.card}"


@dataclass(frozen=True, eq=False, slots=True)
class Revive(Move):
    card: Card

    def __str__(self) -> str:
        return f"revive {self.card}"


@dataclass(frozen=True, eq=False, slots=True)
class Pass(Move):
    """Declines to revive a card."""

    def __str__(self) -> str:
        return "pass"


def every_move() -> dict[int, Move]:
    """Return every possible move, keyed by its code."""
    moves: dict[int, Move] = {codes.choose_suit(suit): ChooseSuit(suit) for suit in SUITS}
    for card in CARDS:
        moves |= {codes.attack(card, opponent): Attack(card, opponent) for opponent in range(4)}
        moves[codes.defend(card)] = Defend(card)
        if card.suit is Suit.HEARTS:
            moves[codes.heal(card)] = Heal(card)
        if card.suit is Suit.SPADES and card.value <= 6:
            moves[codes.revive(card)] = Revive(card)
    return moves | {codes.decline(): Pass()}
