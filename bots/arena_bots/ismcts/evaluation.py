"""Who is ahead at the start of a round or a turn.

A seat's strength is a weighted sum of its features, and its chance of winning grows with the exponential of
that. scripts/fit_evaluation.py fits the weights to games of self-play.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import exp, log
from typing import Any

from arena import State, View
from arena.games.four_armies import FourArmiesView, Suit
from arena.games.reinforcements import Card, Face, ReinforcementsView
from arena_bots.ismcts.weights import WEIGHTS

Features = Iterator[tuple[str, float]]

CLASSES = ("low",) * 4 + ("middle",) * 3 + ("high",) * 2 + ("top",) * 3
CARD_NAMES = [(f"{name} cards", f"{name} health") for name in CLASSES]


def army_features(suit: Suit | None, healths: tuple[int, ...]) -> Features:
    *ranks, king = healths
    living = len(healths) - healths.count(0)
    for (cards, health), left in zip(CARD_NAMES, ranks, strict=True):
        if left:
            yield cards, 1
            yield health, left
    strong = sum(ranks[7:]) + king
    yield "log king's health", log(king)
    yield "king's health", king
    yield "log strong health", log(strong + 3)
    yield "log health", log(sum(ranks) + 3)
    yield "log cards", log(living)
    yield f"{suit}", 1
    yield f"{suit}, log strong health", log(strong + 3)
    yield f"{suit}, cards", living
    yield f"{suit}, top cards", sum(map(bool, ranks[9:]))
    yield f"{suit}, weak cards", sum(map(bool, ranks[:7]))
    yield f"{suit}, king's health", king
    yield f"{min(living, 4)} living", 1
    yield f"{sum(map(bool, ranks[9:]))} top cards", 1
    yield "king's health, when pressed", king / (1 + sum(ranks[7:]) / 10)
    yield "frail top cards", sum(0 < left <= 3 for left in ranks[9:])


def _kind(view: ReinforcementsView, card: Card) -> str:
    return str(min(view.power(card), 7)) if card.face is Face.PEASANTS else card.face


def kingdom_features(view: ReinforcementsView) -> Features:
    kingdom, hand = view.kingdoms[view.seat], view.hand
    moving = view.to_move == view.seat
    yield f"{len(kingdom.stacks)} stacks", 1
    yield f"{len(kingdom.stacks)} stacks, to move", moving
    yield "log cards laid", log(sum(len(stack.cards) for stack in kingdom.stacks))
    yield "shielded", kingdom.shielded
    colours = [card.colour for card in hand]
    for stack in kingdom.stacks:
        *below, lead = filter(None, stack.cards)
        yield f"lead {_kind(view, lead)}", 1
        yield "power below", sum(card.base_power for card in below)
        yield "hidden lead", not stack.turned_up[-1]
        if stack.face_up:
            yield f"face-up {stack.colour}", 1
            yield "face-up height", len(stack.cards)
        else:
            yield f"height {len(stack.cards)}", 1
            if stack.colour in colours:
                yield f"height {len(stack.cards)}, colour in hand{', to move' * moving}", 1
    for totem in kingdom.totems:
        yield f"{totem} totem", 1
    for card in hand:
        yield f"hand {_kind(view, card)}", 1
    yield "to draw", max(5 - len(hand), 0)


def _odds(own: Features) -> float:
    return exp(sum([WEIGHTS.get(name, 0) * size for name, size in own]))


@lru_cache(maxsize=20_000)
def _armys_odds(suit: Suit | None, health: tuple[int, ...]) -> float:
    return _odds(army_features(suit, health)) if health[-1] else 0


def winning_chances(state: State, view: View) -> list[float]:
    """`view` is any seat's view of the state."""
    if ranks := view.ranks:
        return [(rank == 1) / ranks.count(1) for rank in ranks]
    if isinstance(view, FourArmiesView):
        odds = [_armys_odds(army.suit, army.health) for army in view.armies]
    else:
        views: list[Any] = [view if seat == view.seat else state.view(seat) for seat in range(view.players)]
        odds = [0 if own.kingdoms[own.seat].is_out else _odds(kingdom_features(own)) for own in views]
    return [own / sum(odds) for own in odds]
