"""The kinds of move. Stacks count from 0, oldest first; positions count from 0, the Foundation."""

from dataclasses import dataclass
from itertools import combinations, product

from arena.engine.moves import Catalogue, Move
from arena.games.reinforcements import codes
from arena.games.reinforcements.cards import CARDS, Card, Colour, Face, Totem


def _address(*parts: int | None) -> str:
    return ":".join(str(part) for part in parts if part is not None)


@dataclass(frozen=True, eq=False)
class Found(Move):
    card: Card

    def __str__(self) -> str:
        return f"found {self.card}"


@dataclass(frozen=True, eq=False)
class Attack(Move):
    """A Mage names no stack, and only an Assassin names a position."""

    card: Card
    opponent: int
    stack: int | None = None
    position: int | None = None

    def __str__(self) -> str:
        return f"attack {self.card} {_address(self.opponent, self.stack, self.position)}"


@dataclass(frozen=True, eq=False)
class Defend(Move):
    card: Card
    stack: int

    def __str__(self) -> str:
        return f"defend {self.card} {self.stack}"


@dataclass(frozen=True, eq=False)
class Discard(Move):
    card: Card

    def __str__(self) -> str:
        return f"discard {self.card}"


@dataclass(frozen=True, eq=False)
class Adapt(Move):
    """Swaps a card from the hand with one in a face-up green stack."""

    card: Card
    stack: int
    position: int

    def __str__(self) -> str:
        return f"adapt {self.card} {self.stack}:{self.position}"


@dataclass(frozen=True, eq=False)
class Reorder(Move):
    """The other use of an Adapt action: swaps two cards within a face-up green stack."""

    stack: int
    first: int
    second: int

    def __str__(self) -> str:
        return f"reorder {self.stack}:{self.first}:{self.second}"


@dataclass(frozen=True, eq=False)
class UseTotem(Move):
    """The Green Totem names a card, and the Union Totem an opponent's stack."""

    totem: Totem
    card: Card | None = None
    opponent: int | None = None
    stack: int | None = None

    def __str__(self) -> str:
        return f"totem {self.totem} {self.card or _address(self.opponent, self.stack)}".rstrip()


@dataclass(frozen=True, eq=False)
class EndTurn(Move):
    def __str__(self) -> str:
        return "end"


def _every_move() -> dict[int, Move]:
    code, seats, stacks, positions = codes.move_code, range(4), range(codes.MOST_STACKS), range(4)
    moves: dict[int, Move] = {
        code(codes.END_TURN): EndTurn(),
        code(codes.USE_TOTEM + codes.RED): UseTotem(Totem.RED),
        code(codes.USE_TOTEM + codes.BLUE): UseTotem(Totem.BLUE),
    }
    for seat, stack in product(seats, stacks):
        moves[code(codes.USE_TOTEM + codes.UNION, 0, seat, stack)] = UseTotem(Totem.UNION, None, seat, stack)
    for stack, (first, second) in product(stacks, combinations(range(codes.FULL_STACK), 2)):
        moves[code(codes.REORDER, 0, second, stack, first)] = Reorder(stack, first, second)
    for index, card in enumerate(CARDS):
        moves[code(codes.FOUND, index)] = Found(card)
        moves[code(codes.DISCARD, index)] = Discard(card)
        moves[code(codes.USE_TOTEM + codes.GREEN, index)] = UseTotem(Totem.GREEN, card)
        moves |= {code(codes.DEFEND, index, 0, stack): Defend(card, stack) for stack in stacks}
        if card.colour is Colour.GREEN:
            for stack, position in product(stacks, range(codes.FULL_STACK)):
                moves[code(codes.ADAPT, index, 0, stack, position)] = Adapt(card, stack, position)
        aims = {Face.MAGE: [seats], Face.ASSASSIN: [seats, stacks, positions]}.get(card.face, [seats, stacks])
        moves |= {code(codes.ATTACK, index, *aim): Attack(card, *aim) for aim in product(*aims)}
    return moves


CATALOGUE = Catalogue(_every_move())
