"""Who is ahead at the start of a round or a turn.

A seat's strength is a weighted sum of its features, and its chance of winning grows with the exponential of
that. scripts/fit_evaluation.py fits the weights to games of self-play.
"""

from collections.abc import Iterator
from math import exp, log

from arena import State
from arena.games.four_armies import Army, FourArmiesView
from arena.games.reinforcements import Card, Face, ReinforcementsView
from arena_bots.ismcts.weights import WEIGHTS

Features = Iterator[tuple[str, float]]

CLASSES = ("low",) * 4 + ("middle",) * 3 + ("high",) * 2 + ("top",) * 3
CARD_NAMES = [(f"{name} cards", f"{name} health") for name in CLASSES]


def army_features(army: Army) -> Features:
    *ranks, king = army.health
    for (cards, health), left in zip(CARD_NAMES, ranks, strict=True):
        if left:
            yield cards, 1
            yield health, left
    strong = sum(ranks[7:]) + king
    yield "log king's health", log(king)
    yield "king's health", king
    yield "log strong health", log(strong + 3)
    yield "log health", log(sum(ranks) + 3)
    yield "log cards", log(len(army.living))
    yield f"{army.suit}", 1
    yield f"{army.suit}, log strong health", log(strong + 3)
    yield f"{army.suit}, cards", len(army.living)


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


def features(state: State) -> list[Features | None]:
    """For each seat; None for one that cannot win."""
    view = state.view(0)
    if isinstance(view, FourArmiesView):
        return [army_features(army) if army.king_alive else None for army in view.armies]
    views = [view, *map(state.view, range(1, view.players))]
    return [
        None if own.kingdoms[own.seat].is_out else kingdom_features(own)
        for own in views
        if isinstance(own, ReinforcementsView)
    ]


def winning_chances(state: State) -> list[float]:
    if ranks := state.ranks:
        return [(rank == 1) / ranks.count(1) for rank in ranks]
    odds = [exp(sum([WEIGHTS.get(name, 0) * size for name, size in own])) if own else 0 for own in features(state)]
    return [own / sum(odds) for own in odds]
