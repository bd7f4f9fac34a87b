"""The five kinds of move."""

from dataclasses import dataclass

from arena.engine.moves import Catalogue, Move
from arena.games.four_armies import codes
from arena.games.four_armies.cards import CARDS, SUITS, Card, Suit


@dataclass(frozen=True, eq=False)
class ChooseSuit(Move):
    suit: Suit

    def __str__(self) -> str:
        return f"choose {self.suit}"


@dataclass(frozen=True, eq=False)
class Attack(Move):
    card: Card
    opponent: int

    def __str__(self) -> str:
        return f"attack {self.card} {self.opponent}"


@dataclass(frozen=True, eq=False)
class Defend(Move):
    card: Card

    def __str__(self) -> str:
        return f"defend {self.card}"


@dataclass(frozen=True, eq=False)
class Heal(Move):
    card: Card

    def __str__(self) -> str:
        return f"heal {self.card}"


@dataclass(frozen=True, eq=False)
class Revive(Move):
    card: Card

    def __str__(self) -> str:
        return f"revive {self.card}"


def _every_move() -> dict[int, Move]:
    code = codes.move_code
    moves: dict[int, Move] = {code(codes.DRAFT, index): ChooseSuit(suit) for index, suit in enumerate(SUITS)}
    for index, card in enumerate(CARDS):
        moves |= {code(codes.ATTACK, index, opponent): Attack(card, opponent) for opponent in range(4)}
        moves[code(codes.DEFEND, index)] = Defend(card)
        if card.suit is Suit.HEARTS:
            moves[code(codes.HEAL, index)] = Heal(card)
        if card.suit is Suit.SPADES and card.value <= 6:
            moves[code(codes.REVIVE, index)] = Revive(card)
    return moves


CATALOGUE = Catalogue(_every_move())
