"""Seeded random games, for tests that look at every position."""

import random

import arena


def walk(game, players, seed, **options):
    """One state, changed in place. It shuns discarding, or Reinforcements would seldom get to its Totems."""
    rng, state = random.Random(seed), arena.new_game(game, players, seed, **options)
    while not state.is_over:
        yield state
        moves = state.legal_moves
        building = [move for move in moves if str(move).startswith(("defend", "adapt", "totem"))]
        if not building or rng.random() > 0.8:
            building = moves
        state.play(building[int(rng.random() * len(building))])
    yield state


def views(state):
    return [state.view(seat) for seat in range(state.view(0).players)]
