"""The moves of Reinforcements. Stacks are numbered from 0, oldest first. Position 0 is a stack's Foundation."""

from dataclasses import dataclass
from itertools import combinations, product

from arena.engine.moves import Move
from arena.games.reinforcements import codes
from arena.games.reinforcements.cards import CARDS, Card, Colour, Face, Totem
from arena.games.reinforcements.table import FULL_BLUE_STACK, FULL_STACK, MAX_STACKS


def _address(*parts: int | None) -> str:
    return ":".join(str(part) for part in parts if part is not None)


@dataclass(frozen=True, eq=False, slots=True)
class Found(Move):
    """Lays the card as a Foundation (the bottom card of a stack), before the first turn."""

    card: Card

    def __str__(self) -> str:
        return f"found {self.card}"


@dataclass(frozen=True, eq=False, slots=True)
class Attack(Move):
    """Attacks an opponent. `stack` is None for a Mage, and `position` is set only for an Assassin."""

    card: Card
    opponent: int
    stack: int | None = None
    position: int | None = None

    def __str__(self) -> str:
        return f"attack {self.card} {_address(self.opponent, self.stack, self.position)}"


@dataclass(frozen=True, eq=False, slots=True)
class Defend(Move):
    card: Card
    stack: int

    def __str__(self) -> str:
        return f"defend {self.card} {self.stack}"


@dataclass(frozen=True, eq=False, slots=True)
class Discard(Move):
    card: Card

    def __str__(self) -> str:
        return f"discard {self.card}"


@dataclass(frozen=True, eq=False, slots=True)
class Adapt(Move):
    """Swaps a card from the hand with one in a face-up green stack."""

    card: Card
    stack: int
    position: int

    def __str__(self) -> str:
        return f"adapt {self.card} {self.stack}:{self.position}"


@dataclass(frozen=True, eq=False, slots=True)
class Reorder(Move):
    """Uses an Adapt action to swap two cards within a face-up green stack."""

    stack: int
    first: int
    second: int

    def __str__(self) -> str:
        return f"reorder {self.stack}:{self.first}:{self.second}"


@dataclass(frozen=True, eq=False, slots=True)
class UseTotem(Move):
    """Uses a Totem. The Green Totem needs `card`, and the Union Totem needs `opponent` and `stack`."""

    totem: Totem
    card: Card | None = None
    opponent: int | None = None
    stack: int | None = None

    def __str__(self) -> str:
        return f"totem {self.totem} {self.card or _address(self.opponent, self.stack)}".rstrip()


@dataclass(frozen=True, eq=False, slots=True)
class EndTurn(Move):
    def __str__(self) -> str:
        return "end"


def every_move() -> dict[int, Move]:
    """Return every possible move, keyed by its code."""
    seats, stacks = range(4), range(MAX_STACKS)
    moves: dict[int, Move] = {
        codes.end_turn(): EndTurn(),
        codes.red_totem(): UseTotem(Totem.RED),
        codes.blue_totem(): UseTotem(Totem.BLUE),
    }
    for seat, stack in product(seats, stacks):
        moves[codes.union_totem(seat, stack)] = UseTotem(Totem.UNION, opponent=seat, stack=stack)
    for stack, (first, second) in product(stacks, combinations(range(FULL_STACK), 2)):
        moves[codes.reorder(stack, first, second)] = Reorder(stack, first, second)
    targets = {Face.MAGE: [seats], Face.ASSASSIN: [seats, stacks, range(FULL_BLUE_STACK)]}
    for card in CARDS:
        moves[codes.found(card)] = Found(card)
        moves[codes.discard(card)] = Discard(card)
        moves[codes.green_totem(card)] = UseTotem(Totem.GREEN, card)
        moves |= {codes.defend(card, stack): Defend(card, stack) for stack in stacks}
        if card.colour is Colour.GREEN:
            for stack, position in product(stacks, range(FULL_STACK)):
                moves[codes.adapt(card, stack, position)] = Adapt(card, stack, position)
        for target in product(*targets.get(card.face, [seats, stacks])):
            moves[codes.attack(card, *target)] = Attack(card, *target)
    return moves
