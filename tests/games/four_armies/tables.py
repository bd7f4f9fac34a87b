"""Sets up 4 Armies positions with fixed dice, for the tests of the rules."""

import arena
from arena.games.four_armies import Suit, rules
from arena.games.four_armies.cards import CARDS

CARD = {str(card): card for card in CARDS}


def table(*hands, health=None, **options):
    """Return a state with these hands, in which seat 0 leads the first round."""
    state = arena.new_game("four-armies", len(hands), 0, **options)
    for hand in hands[:3]:
        state.play(f"choose {CARD[hand.split()[0]].suit}")
    state.table.leader = state.seat = 0
    for army, hand in zip(state.table.armies, hands, strict=True):
        army.hand = sorted((CARD[name] for name in hand.split()), key=CARDS.index)
    for name, left in (health or {}).items():
        state.table.set_health(CARD[name], left)
    state._update_legal_moves()
    return state


def load_dice(state, stream, *rolls):
    state.luck.used.set(stream, 1)
    state.luck.blocks[stream] = bytes([0, *(roll - 1 for roll in rolls)]).ljust(64, b"\0")


def suit_dice(state, suit, *rolls):
    load_dice(state, getattr(rules, f"{suit.name}_DICE"), *rolls)


def battle(state, attacking, defending, dice, opponent=1):
    load_dice(state, rules.ATTACK_DICE + state.to_move, dice[0])
    load_dice(state, rules.DEFENCE_DICE + opponent, dice[1])
    state.play(f"attack {attacking} {opponent}")
    if state.view(0).phase == "defend":
        state.play(f"defend {defending}")


def health(state, name):
    return state.view(0).health(CARD[name])


def damages(attacking, defending, dice, extra=1, block=1, **options):
    """Play one battle, and return the damage to the attacking card and to the defending card."""
    state = table(
        f"{attacking} A{attacking[-1]} 2{attacking[-1]}",
        f"{defending} A{defending[-1]} 2{defending[-1]}",
        **options,
    )
    suit_dice(state, Suit.CLUBS, extra)
    suit_dice(state, Suit.DIAMONDS, block)
    battle(state, attacking, defending, dice)
    return tuple(state.view(0).full_health(CARD[name]) - health(state, name) for name in (attacking, defending))


def texts(state):
    return sorted(map(str, state.legal_moves))


def events(state, *wanted):
    return [event for event in state.view(0).history if event.kind in wanted]
