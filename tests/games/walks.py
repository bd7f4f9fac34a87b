"""Plays seeded random games, for tests that check every state."""

import random

import arena

SMALLEST_DECK = {"1": 0, "2": 2, "3": 2, "4": 1, "5": 1, "6": 0, "7": 1, "peasants": 3}
LARGEST_DECK = dict.fromkeys([*"1234567", "assassin", "mage", "peasants"], 8)


def _four_armies(hands, defence, powers, revive, players, **more):
    options = {"hands": hands, "defence": defence, "powers": powers, "revive": revive, "max_rounds": 30}
    return "four-armies", options | {"suits": "dealt" if players == 3 else "draft", **more}, players


VARIANTS = [
    _four_armies("deck", "blind", "battle", "optional", 4),
    _four_armies("deck", "open", "round", "all", 3),
    _four_armies("deck", "blind", "round", "one", 2, damage="margin"),
    _four_armies("deck", "open", "off", "one", 2),
    _four_armies("redrawn", "blind", "battle", "all", 2),
    _four_armies("redrawn", "open", "battle", "one", 3, damage="margin"),
    _four_armies("redrawn", "open", "round", "optional", 4),
    _four_armies("redrawn", "blind", "off", "one", 3),
    ("reinforcements", {"deck": SMALLEST_DECK, "opening": "truce", "max_turns": 60}, 4),
    ("reinforcements", {"deck": SMALLEST_DECK, "totems": "off", "max_turns": 60}, 2),
    ("reinforcements", {"deck": LARGEST_DECK, "totems": "off", "opening": "truce", "max_turns": 60}, 3),
]
"""Tuples of (game, options, players). Any two choices that interact appear together in at least one of them."""


def pick(moves, rng):
    """Choose a random move, but prefer building, or Reinforcements would rarely reach its Totems."""
    building = [move for move in moves if str(move).startswith(("defend", "adapt", "totem"))]
    if not building or rng.random() > 0.8:
        building = moves
    return building[int(rng.random() * len(building))]


def walk(game, players, seed, **options):
    """Play a game, and yield its state at each decision and at the end. The same object is changed in place."""
    rng, state = random.Random(seed), arena.new_game(game, players, seed, **options)
    while not state.is_over:
        yield state
        state.play(pick(state.legal_moves, rng))
    yield state


def views(state):
    return [state.view(seat) for seat in range(state.view(0).players)]
