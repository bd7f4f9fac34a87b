"""Lays out a position. A card is its colour's initial and its face's: r5, bA, gM, rP."""

import arena
from arena.engine.numbers import numbers
from arena.games.reinforcements.cards import CARDS, COLOURS, Totem
from arena.games.reinforcements.table import TURN, TURNED_UP, Actions, Kingdom, Stack

CARD = {card.colour[0] + card.face[0].upper(): card for card in CARDS}
NAME = {card: name for name, card in CARD.items()}


def _cards(names):
    return [CARD[name] for name in names.split()]


def _stack(names):
    cards, up = _cards(names.lstrip("^")), names.startswith("^")
    return Stack(cards[0].colour, cards, [TURNED_UP if up else 0] * len(cards), up, up)


def _kingdom(hand, stacks):
    held = sorted(_cards(hand), key=CARDS.index)
    return Kingdom(held, [_stack(stack.strip()) for stack in stacks.split("/")], [], False)


def table(hand, *kingdoms, discards="", pile=None, totems=None, hands=(), options=None):
    """Seat 0 has drawn and is to move. A Kingdom is stacks split by /, and ^ marks one as face up."""
    state = arena.new_game("reinforcements", len(kingdoms), 0, **options or {})
    held, laid = [hand, *hands, "", "", ""], state.table
    laid.kingdoms[:] = [_kingdom(held[seat], stacks) for seat, stacks in enumerate(kingdoms)]
    laid.discard_pile[:] = _cards(discards)
    rest = list(state.variant.deck.look_up(CARDS))
    for card in _cards(" ".join([*held, discards, *kingdoms]).replace("^", "").replace("/", " ")):
        rest.remove(card)
    laid.draw_pile = numbers([card.number for card in (rest if pile is None else _cards(pile))])
    laid.phase, laid.turn, state.seat = TURN, 1, 0
    laid.actions = Actions(True, *map(laid.kingdoms[0].face_up, COLOURS))
    for totem, holder in (totems or {}).items():
        laid.give(Totem(totem), holder)
    state._relist()
    return state


def names(cards):
    return " ".join(NAME[card] if card else "?" for card in cards)


def stacks(state, seat, seen_by=None):
    kingdom = state.view(seat if seen_by is None else seen_by).kingdoms[seat]
    return " / ".join("^" * stack.face_up + names(stack.cards) for stack in kingdom.stacks)


def texts(state, start=""):
    return sorted(text for text in map(str, state.legal_moves) if text.startswith(start))


def play(state, *moves):
    for move in moves:
        state.play(move)
    return state
