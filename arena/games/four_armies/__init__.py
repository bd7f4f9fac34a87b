"""4 Armies: the types that its views and moves are made of."""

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
