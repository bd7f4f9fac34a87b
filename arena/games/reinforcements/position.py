"""A position of Reinforcements as plain data. docs/positions.md has the form."""

from collections import Counter
from typing import Any

from arena import validation
from arena.engine.history import NO_SEAT, History
from arena.engine.numbers import no_numbers, numbers
from arena.engine.positions import insist, items, one_of, order_of_falling, table, texts
from arena.games.reinforcements.cards import CARDS, TOTEMS, Card, Colour
from arena.games.reinforcements.knowledge import Reinforcements
from arena.games.reinforcements.rules import FOUNDATIONS, HAND_SIZE
from arena.games.reinforcements.table import (
    FULL_BLUE_STACK,
    FULL_STACK,
    MOST_STACKS,
    SET_UP,
    TURN,
    TURNED_UP,
    Actions,
    Kingdom,
    Stack,
    Table,
    new_table,
)

KEYS = ("phase", "turn", "actions", "kingdoms", "discard_pile", "fallen")
KINGDOM_KEYS = ("hand", "stacks", "totems", "shielded", "known_cards")
STACK_KEYS = ("cards", "face_up", "turned_up", "shows_colour")
COUNTED = {"barrage": Colour.RED, "fortify": Colour.BLUE, "adapt": Colour.GREEN}
FLAGS = ("main", "discarding", "doubled")

_card = one_of(CARDS, "card", 'Write one as "red-5" or "blue-mage".')


def write(state: Reinforcements) -> dict[str, Any]:
    laid = state.table
    kingdoms = [
        {
            "hand": texts(kingdom.hand),
            "stacks": list(map(_written_stack, kingdom.stacks)),
            "totems": texts(laid.totems_of(seat)),
            "shielded": kingdom.shielded,
            "known_cards": texts(kingdom.known_cards),
        }
        for seat, kingdom in enumerate(laid.kingdoms)
    ]
    return {
        "phase": laid.phase,
        "turn": laid.turn,
        "actions": {name: getattr(laid.actions, name) for name in (*FLAGS, *COUNTED)},
        "kingdoms": kingdoms,
        "discard_pile": texts(laid.discard_pile),
        "fallen": list(laid.fallen),
    }


def _written_stack(stack: Stack) -> dict[str, Any]:
    if stack.face_up:
        return {"cards": texts(stack.cards), "face_up": True}
    turned_up = [position for position, mark in enumerate(stack.marks) if mark == TURNED_UP]
    return {
        "cards": texts(stack.cards),
        "face_up": False,
        "turned_up": turned_up,
        "shows_colour": stack.shows_colour,
    }


def read(state: Reinforcements, given: validation.Keys) -> None:
    given, players = table(given.values, KEYS), state.players
    state.table, state.history = new_table(players), History(no_numbers(), has_secrets=True)
    laid = state.table
    laid.phase = given.choice("phase", (SET_UP, TURN), TURN, what="phase")
    first, last = (0, 0) if laid.phase == SET_UP else (1, state.variant.max_turns)
    laid.turn = given.whole("turn", first, last, default=first)
    insist("kingdoms" in given.values, "it has no kingdoms")
    kingdoms = given.read("kingdoms", lambda value: items(value, lambda own: table(own, KINGDOM_KEYS), players))
    for seat, kingdom in enumerate(kingdoms):
        with validation.at(f"kingdoms[{seat}]"):
            _read_kingdom(laid, seat, kingdom)
    has_no_totem = all(laid.holder(totem) == NO_SEAT for totem in TOTEMS)
    insist(has_no_totem or state.variant.has_totems, 'a Totem is held, and `totems` is "off"')
    laid.discard_pile.extend(given.read("discard_pile", _cards, []))
    _make_the_draw_pile(state)
    if laid.phase == SET_UP:
        _check_the_set_up(state)
        return
    out = [seat for seat, kingdom in enumerate(laid.kingdoms) if not kingdom.stacks]
    for seat in out:
        has_nothing = not laid.kingdoms[seat].hand and not laid.totems_of(seat) and seat != state.seat
        insist(has_nothing, f"seat {seat} has no stack, so it is out, with no hand, no Totem and no turn")
    laid.fallen.extend(order_of_falling(given, out, players))
    with validation.at("actions"):
        laid.actions = _actions(table(given.values.get("actions", {}), (*FLAGS, *COUNTED)), state.kingdom)


def _cards(value: object) -> list[Card]:
    return items(value, _card)


def _read_kingdom(laid: Table, seat: int, given: validation.Keys) -> None:
    kingdom = laid.kingdoms[seat]
    kingdom.hand.extend(sorted(given.read("hand", _cards, []), key=lambda card: card.number))
    kingdom.known_cards.extend(given.read("known_cards", _cards, []))
    kingdom.stacks.extend(given.read("stacks", lambda value: items(value, lambda one: _stack(one, kingdom)), []))
    kingdom.shielded = given.read("shielded", validation.flag, False)
    insist(len(kingdom.stacks) <= MOST_STACKS, f"a Kingdom has at most {MOST_STACKS} stacks")
    hidden = [
        card
        for stack in kingdom.stacks
        for card, mark in zip(stack.cards, stack.marks, strict=True)
        if mark != TURNED_UP
    ]
    for card in Counter(kingdom.known_cards) - Counter([*kingdom.hand, *hidden]):
        insist(False, f"{card} is among the known_cards, and neither in the hand nor face down")
    for totem in given.read("totems", lambda value: items(value, one_of(TOTEMS, "Totem")), []):
        insist(laid.holder(totem) == NO_SEAT, f"the {totem} Totem is there twice")
        laid.give(totem, seat)


def _stack(value: object, kingdom: Kingdom) -> Stack:
    """Its cards alone will do, and it is then face up if it is full."""
    given = table({"cards": value} if isinstance(value, str | list) else value, STACK_KEYS)
    cards = given.read("cards", _cards, [])
    insist(cards, "a stack has no card")
    colour = cards[0].colour
    insist(all(card.colour is colour for card in cards), "a stack has cards of two colours")
    most = FULL_BLUE_STACK if colour is Colour.BLUE else FULL_STACK
    insist(len(cards) <= most, f"a {colour} stack holds at most {most} cards")
    face_up = given.read("face_up", validation.flag, len(cards) >= FULL_STACK)
    insist(face_up or len(cards) < FULL_STACK, f"a stack of {FULL_STACK} cards is face up")
    turned_up = given.read(
        "turned_up", lambda places: items(places, lambda one: validation.whole(one, 0, len(cards) - 1)), []
    )
    marks = [
        TURNED_UP if face_up or place in turned_up else len(kingdom.known_cards) for place in range(len(cards))
    ]
    return Stack(
        colour, cards, marks, face_up, given.read("shows_colour", validation.flag, False) or TURNED_UP in marks
    )


def _make_the_draw_pile(state: Reinforcements) -> None:
    """It is all the other cards, shuffled."""
    laid, deck = state.table, Counter(state.variant.deck.look_up(CARDS))
    used = Counter(laid.discard_pile)
    for kingdom in laid.kingdoms:
        used.update([*kingdom.hand, *(card for stack in kingdom.stacks for card in stack.cards)])
    for card in used - deck:
        insist(False, f"{card} is there {used[card]} times, and the deck has {deck[card]}")
    laid.draw_pile = numbers([card.number for card in (deck - used).elements()])
    state.luck.shuffle(laid.draw_pile)


def _check_the_set_up(state: Reinforcements) -> None:
    for seat, kingdom in enumerate(state.table.kingdoms):
        stacks = kingdom.stacks
        due = [FOUNDATIONS] if seat < state.seat else [0] if seat > state.seat else range(FOUNDATIONS)
        insist(
            len(stacks) in due,
            f"seats lay their {FOUNDATIONS} Foundations in order, and seat {seat} has {len(stacks)}",
        )
        is_fresh = all(len(stack.cards) == 1 and not stack.shows_colour for stack in stacks)
        insist(
            is_fresh and len(kingdom.hand) + len(stacks) == HAND_SIZE,
            f"in the set-up seat {seat} has {HAND_SIZE} cards, all hidden",
        )


def _actions(given: validation.Keys, kingdom: Kingdom) -> Actions:
    """By default, those of a new turn. A stack gives one at most."""
    most = {name: kingdom.face_up(colour) for name, colour in COUNTED.items()}
    barrage, fortify, adapt = (given.whole(name, 0, most[name], default=most[name]) for name in COUNTED)
    actions = Actions(given.read("main", validation.flag, True), barrage, fortify, adapt)
    actions.discarding = given.read("discarding", validation.flag, False)
    actions.doubled = given.read("doubled", validation.flag, False)
    insist(not (actions.main and actions.discarding), "discarding has used the Main action")
    return actions
