"""Lays out a position. A card is its colour's initial and its face's: r5, bA, gM, rP."""

import arena
from arena.engine.numbers import numbers
from arena.games.reinforcements import codes
from arena.games.reinforcements.cards import CARDS, TOTEMS
from arena.games.reinforcements.kingdom import SHOWN, Pile, Realm

CODE = {card.colour[0] + card.face[0].upper(): code for code, card in enumerate(CARDS)}
NAME = {CARDS[code]: name for name, code in CODE.items()}


def _cards(names):
    return [CODE[name] for name in names.split()]


def _pile(names):
    cards, up = _cards(names.lstrip("^")), names.startswith("^")
    return Pile(codes.colour_of(cards[0]), cards, [SHOWN if up else 0] * len(cards), up, up)


def table(hand, *kingdoms, discards="", pile=None, totems=None, hands=(), **options):
    """Seat 0 has drawn and is to move. A Kingdom is stacks split by /, and ^ marks one as face up."""
    state = arena.new_game("reinforcements", len(kingdoms), 0, **options)
    held = [hand, *hands, "", "", ""]
    state._realms = [
        Realm(sorted(_cards(held[seat])), [_pile(stack.strip()) for stack in kingdom.split("/")], [], False)
        for seat, kingdom in enumerate(kingdoms)
    ]
    state._discard_pile = _cards(discards)
    rest = list(codes.DECK)
    for card in _cards(" ".join([*held, discards, *kingdoms]).replace("^", "").replace("/", " ")):
        rest.remove(card)
    state._draw_pile = numbers(rest if pile is None else _cards(pile))
    state._phase, state._seat, state._turns, state._main = codes.PLAYING, 0, 1, True
    state._actions = numbers([state._realms[0].face_up(colour) for colour in range(3)])
    for totem, holder in (totems or {}).items():
        state._holders.set(TOTEMS.index(totem), holder)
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
