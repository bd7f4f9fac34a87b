"""Describes the moves of Reinforcements to a person."""

from collections.abc import Sequence

from arena.engine.moves import Move
from arena.games.reinforcements.cards import Card, Totem
from arena.games.reinforcements.moves import Adapt, Attack, Defend, Discard, Found, Reorder, UseTotem

STACKS = ("first stack", "second stack", "third stack", "fourth stack", "fifth stack")
POSITIONS = ("bottom card", "second card", "third card", "fourth card")


def describe_move(move: Move, names: Sequence[str]) -> str:
    match move:
        case Found(card):
            return f"start a stack with the {card_name(card)}"
        case Attack(card, opponent, int(stack), int(position)):
            target = f"the {POSITIONS[position]} of {names[opponent]}'s {STACKS[stack]}"
            return f"destroy {target} with the {card_name(card)}"
        case Attack(card, opponent, int(stack)):
            return f"attack {names[opponent]}'s {STACKS[stack]} with the {card_name(card)}"
        case Attack(card, opponent):
            return f"attack each of {names[opponent]}'s stacks with the {card_name(card)}"
        case Defend(card, stack):
            return f"put the {card_name(card)} on top of your {STACKS[stack]}"
        case Discard(card):
            return f"discard the {card_name(card)}"
        case Adapt(card, stack, position):
            return f"swap the {card_name(card)} with the {POSITIONS[position]} of your {STACKS[stack]}"
        case Reorder(stack, first, second):
            return f"swap the {POSITIONS[first]} and the {POSITIONS[second]} of your {STACKS[stack]}"
        case UseTotem(Totem.RED):
            return "use the Red Totem to double your next attack"
        case UseTotem(Totem.BLUE):
            return "use the Blue Totem to shield your stacks until your next turn"
        case UseTotem(Totem.GREEN, Card() as card):
            return f"use the Green Totem to take the {card_name(card)} from the discard pile"
        case UseTotem(Totem.UNION, None, int(opponent), int(stack)):
            return f"use the Union Totem to destroy {names[opponent]}'s {STACKS[stack]}"
    return "end your turn"


def card_name(card: Card) -> str:
    return f"{card.colour} {card.face.title()}"
