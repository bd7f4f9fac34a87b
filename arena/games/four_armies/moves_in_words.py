"""Describes the moves of 4 Armies to a person."""

from collections.abc import Sequence

from arena.engine.moves import Move
from arena.games.four_armies.cards import Card, Rank
from arena.games.four_armies.moves import Attack, ChooseSuit, Defend, Heal, Revive


def describe_move(move: Move, names: Sequence[str]) -> str:
    match move:
        case ChooseSuit(suit):
            return f"take the army of {suit.title()}"
        case Attack(card, opponent):
            return f"attack {names[opponent]} with the {card_name(card)}"
        case Defend(card):
            return f"defend with the {card_name(card)}"
        case Heal(card):
            return f"try to heal the {card_name(card)}"
        case Revive(card):
            return f"bring the {card_name(card)} back to life"
    return "do not revive a card"


def card_name(card: Card) -> str:
    rank = card.rank.value if Rank.TWO <= card.rank <= Rank.TEN else card.rank.name.title()
    return f"{rank} of {card.suit.title()}"
