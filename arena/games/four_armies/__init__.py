"""The public types of 4 Armies, which bots import: cards, moves, the view and its fields."""

from arena.games.four_armies.cards import Card, Rank, Suit
from arena.games.four_armies.fields import Army, Battle, Deck, Event
from arena.games.four_armies.moves import Attack, ChooseSuit, Defend, Heal, Pass, Revive
from arena.games.four_armies.view import FourArmiesView

__all__ = [
    "Army",
    "Attack",
    "Battle",
    "Card",
    "ChooseSuit",
    "Deck",
    "Defend",
    "Event",
    "FourArmiesView",
    "Heal",
    "Pass",
    "Rank",
    "Revive",
    "Suit",
]
