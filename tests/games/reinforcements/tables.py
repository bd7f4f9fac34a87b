"""Sets up Reinforcements positions for tests. A card is written as its colour's initial and its face: r5, bA."""

import arena
from arena.engine.numbers import int_list
from arena.games.reinforcements.cards import CARDS, COLOURS, Totem
from arena.games.reinforcements.table import TURN, TURNED_UP, MutableActions, MutableKingdom, MutableStack

CARD = {card.colour[0] + card.face[0].upper(): card for card in CARDS}
NAME = {card: name for name, card in CARD.items()}


def _cards(names):
    return [CARD[name] for name in names.split()]


def _stack(names):
    cards, up = _cards(names.lstrip("^")), names.startswith("^")
    return MutableStack(cards[0].colour, cards, [TURNED_UP if up else 0] * len(cards), up, up)


def _kingdom(hand, stacks):
    cards = sorted(_cards(hand), key=CARDS.index)
    return MutableKingdom(cards, [_stack(stack.strip()) for stack in stacks.split("/")], [], False)


def table(hand, *kingdoms, discards="", pile=None, totems=None, hands=(), options=None):
    """Return a state in which seat 0 has drawn and must move. In a Kingdom, / separates stacks and ^ is face up."""
    state = arena.new_game("reinforcements", len(kingdoms), 0, **options or {})
    all_hands, game_table = [hand, *hands, "", "", ""], state.table
    game_table.kingdoms[:] = [_kingdom(all_hands[seat], stacks) for seat, stacks in enumerate(kingdoms)]
    game_table.discard_pile[:] = _cards(discards)
    rest = list(state.variant.deck.look_up(CARDS))
    for card in _cards(" ".join([*all_hands, discards, *kingdoms]).replace("^", "").replace("/", " ")):
        rest.remove(card)
    game_table.draw_pile = int_list([card.number for card in (rest if pile is None else _cards(pile))])
    game_table.phase, game_table.turn, state.seat = TURN, 1, 0
    game_table.actions = MutableActions(True, *map(game_table.kingdoms[0].count_face_up, COLOURS))
    for totem, holder in (totems or {}).items():
        game_table.set_holder(Totem(totem), holder)
    state._update_legal_moves()
    return state


def names(cards):
    return " ".join(NAME[card] if card else "?" for card in cards)


def stacks(state, seat, seen_by=None):
    kingdom = state.view(seat if seen_by is None else seen_by).kingdoms[seat]
    return " / ".join(("^" if stack.face_up else "") + names(stack.cards) for stack in kingdom.stacks)


def texts(state, start=""):
    return sorted(text for text in map(str, state.legal_moves) if text.startswith(start))


def play(state, *moves):
    for move in moves:
        state.play(move)
    return state
