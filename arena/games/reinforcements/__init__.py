"""The public types of Reinforcements, which bots import: cards, moves, the view and its fields."""

from arena.games.reinforcements.cards import Card, Colour, Face, Totem
from arena.games.reinforcements.fields import Actions, Event, Kingdom, Stack
from arena.games.reinforcements.moves import Adapt, Attack, Defend, Discard, EndTurn, Found, Reorder, UseTotem
from arena.games.reinforcements.view import ReinforcementsView

__all__ = [
    "Actions",
    "Adapt",
    "Attack",
    "Card",
    "Colour",
    "Defend",
    "Discard",
    "EndTurn",
    "Event",
    "Face",
    "Found",
    "Kingdom",
    "ReinforcementsView",
    "Reorder",
    "Stack",
    "Totem",
    "UseTotem",
]
