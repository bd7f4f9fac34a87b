"""The cards and Totems, as a bot sees them."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from arena.engine.interning import Interned
from arena.games.reinforcements import codes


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


@dataclass(frozen=True, eq=False, repr=False)
class Card(Interned):
    colour: Colour
    face: Face

    @cached_property
    def _code(self) -> int:
        return CARDS.index(self)

    @cached_property
    def base_power(self) -> int:
        """The power with no Peasants in the discard pile; `view.power(card)` gives it as it is now."""
        return codes.POWERS[self._code]

    def __repr__(self) -> str:
        return f"{self.colour}-{self.face}"


COLOURS = tuple(Colour)
TOTEMS = tuple(Totem)
CARDS = tuple(Card(colour, Face(face)) for colour in Colour for face, _, _ in codes.DECK_LIST)
