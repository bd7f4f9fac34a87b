"""The cards and the Totems."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Final, final

from arena.engine.cards import NumberedCard


class Colour(StrEnum):
    RED = "red"
    BLUE = "blue"
    GREEN = "green"


class Face(StrEnum):
    ONE = "1"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    ASSASSIN = "assassin"
    MAGE = "mage"
    PEASANTS = "peasants"


class Totem(StrEnum):
    RED = "red"
    BLUE = "blue"
    GREEN = "green"
    UNION = "union"


COLOURS: Final = list(Colour)
FACES: Final = list(Face)
TOTEMS: Final = list(Totem)
FACES_IN_A_COLOUR: Final = 10

# Peasants have 1 more for each Peasants card in the discard pile.
POWERS: Final = {face: int(face) for face in FACES[:7]} | {Face.ASSASSIN: 1, Face.MAGE: 4, Face.PEASANTS: 2}

_MADE: Final[dict[tuple[object, object], Card]] = {}


class _Figures(NumberedCard):
    """What follows from a card's fields, and is not among them."""

    base_power: int
    """The power with no Peasants in the discard pile; `view.power(card)` gives it as it is now."""


@final
@dataclass(frozen=True, eq=False, init=False, repr=False)
class Card(_Figures):
    colour: Colour
    face: Face

    def __new__(cls, colour: str, face: str) -> Card:
        if (colour, face) not in _MADE:
            facts = _facts(Colour(colour), Face(face))
            _MADE[colour, face] = card = object.__new__(cls)
            for name, fact in facts.items():
                object.__setattr__(card, name, fact)
        return _MADE[colour, face]

    def __repr__(self) -> str:
        return f"{self.colour}-{self.face}"

    def __reduce__(self) -> tuple[Any, ...]:
        return Card, (self.colour, self.face)


def _facts(colour: Colour, face: Face) -> dict[str, object]:
    number = COLOURS.index(colour) * FACES_IN_A_COLOUR + FACES.index(face)
    return {"colour": colour, "face": face, "base_power": POWERS[face], "number": number}


CARDS: Final = [Card(colour, face) for colour in COLOURS for face in FACES]
"""By number."""
