"""The evaluation that `ismcts` uses to estimate who is ahead at the start of a round or a turn.

A seat's strength is a weighted sum of its features, and its chance of winning is proportional to exp(strength).
scripts/fit_evaluation.py fits the weights to self-play games.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import exp, log
from typing import Any

from arena import State, View
from arena.games.four_armies import FourArmiesView, Suit
from arena.games.reinforcements import Card, Face, ReinforcementsView
from arena_bots.arithmetic import total
from arena_bots.ismcts.weights import WEIGHTS

Features = Iterator[tuple[str, float]]

RANK_GROUPS = ("1-3",) * 3 + ("4-5",) * 2 + ("6-7",) * 2 + ("8", "9", "10", "jack", "queen", "king")
CARD_FEATURES = {
    suit: [
        (f"{suit} {group} alive", f"{suit} {group} health", f"pressed {group} alive", f"pressed {group} health")
        for group in RANK_GROUPS
    ]
    for suit in (*Suit, None)
}
"""The names of each card's features. A "pressed" feature is scaled by `pressure` in `army_features`."""


def army_features(suit: Suit | None, healths: tuple[int, ...]) -> Features:
    strong, living = sum(healths[7:]), len(healths) - healths.count(0)
    pressure = 20 / (strong + 10)  # Each card matters more as the strong ones run out.
    for (alive, health, pressed_alive, pressed_health), points in zip(CARD_FEATURES[suit], healths, strict=True):
        if points:
            yield alive, 1
            yield health, points
            yield pressed_alive, pressure
            yield pressed_health, points * pressure
    yield f"{suit}", 1
    yield f"{suit} log king's health", log(healths[-1])
    yield f"{suit} log strong health", log(strong + 3)
    yield f"{suit} frail top cards", sum([0 < points <= 3 for points in healths[9:12]])
    yield f"{min(living, 7)} living", 1
    yield f"{3 - healths[9:12].count(0)} top cards", 1


def _card_label(view: ReinforcementsView, card: Card) -> str:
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
        yield f"lead {_card_label(view, lead)}", 1
        yield "power below", sum(card.base_power for card in below)
        yield "hidden lead", not stack.turned_up[-1]
        if stack.face_up:
            yield f"face-up {stack.colour}", 1
            yield "face-up height", len(stack.cards)
        else:
            yield f"height {len(stack.cards)}", 1
            if stack.colour in colours:
                suffix = ", to move" if moving else ""
                yield f"height {len(stack.cards)}, colour in hand{suffix}", 1
    for totem in kingdom.totems:
        yield f"{totem} totem", 1
    for card in hand:
        yield f"hand {_card_label(view, card)}", 1
    yield "to draw", max(5 - len(hand), 0)


def _odds(features: Features) -> float:
    return exp(total([WEIGHTS.get(name, 0) * value for name, value in features]))


@lru_cache(maxsize=20_000)
def _army_odds(suit: Suit | None, health: tuple[int, ...]) -> float:
    return _odds(army_features(suit, health)) if health[-1] else 0


def winning_chances(state: State, view: View) -> list[float]:
    """Return each seat's chance of winning. `view` is any seat's view of the state."""
    if ranks := view.ranks:
        return [(rank == 1) / ranks.count(1) for rank in ranks]
    if isinstance(view, FourArmiesView):
        odds = [_army_odds(army.suit, army.health) for army in view.armies]
    else:
        views: list[Any] = [view if seat == view.seat else state.view(seat) for seat in range(view.players)]
        odds = [0 if seen.kingdoms[seen.seat].is_out else _odds(kingdom_features(seen)) for seen in views]
    return [seat_odds / total(odds) for seat_odds in odds]
