"""Seeded random games, for tests that look at every position."""

import random

import arena


def pick(moves, rng):
    """It shuns discarding, or Reinforcements would seldom get to its Totems."""
    building = [move for move in moves if str(move).startswith(("defend", "adapt", "totem"))]
    if not building or rng.random() > 0.8:
        building = moves
    return building[int(rng.random() * len(building))]


def walk(game, players, seed, **options):
    """One state, changed in place."""
    rng, state = random.Random(seed), arena.new_game(game, players, seed, **options)
    while not state.is_over:
        yield state
        state.play(pick(state.legal_moves, rng))
    yield state


def views(state):
    return [state.view(seat) for seat in range(state.view(0).players)]
