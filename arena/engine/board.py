"""A game-independent description of what to draw for a view: rows of cards and text for each seat."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Tile:
    """One card on a board. A colour is red, blue, green, yellow, grey, or empty for the default text colour."""

    face: str = "?"
    colour: str = ""
    badge: str = ""
    """A number that is shown with the card, such as its health."""
    badge_colour: str = ""
    hidden: bool = False
    rank: str = ""
    suit: str = ""
    """`rank` and `suit` are the two short marks on a drawn card. If they are empty, `face` is shown instead."""
    faded: bool = False
    """Whether the card is out of play."""
    name: str = ""
    """The card in words, such as "7 of Hearts". The default is `face`."""


@dataclass(frozen=True)
class Row:
    label: str
    cards: Sequence[Tile] = ()
    text: str = ""
    """Text that is shown after the cards, or instead of them."""
    badge_label: str = ""
    """The meaning of the badges, such as "health"."""
    plain_label: str = ""
    """The label for someone who only watches, if `label` is meant for someone who types moves."""
    pile: str = ""
    """It is "face up" or "face down" if the cards lie on top of each other, with the last one on top."""


@dataclass(frozen=True)
class Board:
    seats: Sequence[Sequence[Row]]
    """The rows in front of each seat."""
    caption: str = ""
    """Text about the whole table, such as the size of the draw pile."""
    out: Collection[int] = ()
    """The seats that have left the game."""
