"""A view as plain data for drawing. Whoever draws one needs to know no game."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Tile:
    """One card on a board. A colour is red, blue, green, yellow or grey; or empty, for the reader's own."""

    face: str = "?"
    colour: str = ""
    badge: str = ""
    """A figure that goes with the card, such as its health."""
    badge_colour: str = ""
    hidden: bool = False
    rank: str = ""
    suit: str = ""
    """With `rank`, the two short marks of a card that is drawn as a card. Without them it shows its `face`."""
    faded: bool = False
    """Whether it is out of play."""


@dataclass(frozen=True)
class Row:
    label: str
    cards: Sequence[Tile] = ()
    text: str = ""
    """Words after the cards, or in their place."""
    badge_label: str = ""
    """What the badges stand for."""


@dataclass(frozen=True)
class Board:
    seats: Sequence[Sequence[Row]]
    """The rows in front of each seat."""
    caption: str = ""
    """What belongs to no seat."""
