"""Fits the weights of ismcts's evaluation by logistic regression on tactician's games against itself.

Seeded, so it writes the same weights.py again. Training seeds are text, which no league's deals share.
"""

import json
import random
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

import numpy as np

import arena
from arena.games import GAMES
from arena_bots.ismcts import clock, evaluation
from arena_bots.tactician import ranked_moves

GAMES_EACH = 24_000
KEPT = {"four-armies": 0.3, "reinforcements": 1.0}  # Positions of a long game say much the same.
WANDERING = 0.1  # How often a lesser move is played, so that the fit meets what a search meets.
RIDGE = 5.0
TARGET = Path(__file__).parent.parent / "bots/arena_bots/ismcts/weights.py"


def features(view):
    if view.game == "reinforcements":
        return evaluation.kingdom_features(view)
    army = view.armies[view.seat]
    return evaluation.army_features(army.suit, army.health)


def positions(game, number):
    """Seat 0's features less seat 1's at the starts of rounds or turns, and seat 0's score."""
    rng = random.Random(f"fit {game} {number}")
    options = {"suits": "dealt"} if game == "four-armies" else {}
    state, seen, found = arena.new_game(game, seed=rng.getrandbits(64), **options), 0, []
    while not state.is_over:
        view = state.view(state.to_move)
        if clock(view) > seen and rng.random() < KEPT[game]:
            difference = Counter()
            for sign, seat in ((1, 0), (-1, 1)):
                for name, size in features(state.view(seat)):
                    difference[name] += sign * size
            found.append(difference)
        seen, moves = clock(view), ranked_moves(view)
        state.play(rng.choice(moves[:6]) if rng.random() < WANDERING else moves[0])
    return found, (state.ranks[1] - state.ranks[0] + 1) / 2


def fit(played):
    rows = [(row, score) for found, score in played for row in found]
    names = sorted({name for row, _ in rows for name in row})
    table = np.array([[row.get(name, 0) for name in names] for row, _ in rows], dtype=float)
    scores, weights = np.array([score for _, score in rows]), np.zeros(len(names))
    for _ in range(12):
        expected = 1 / (1 + np.exp(-table @ weights))
        curvature = table.T @ (table * (expected * (1 - expected))[:, None]) + RIDGE * np.eye(len(names))
        weights += np.linalg.solve(curvature, table.T @ (scores - expected) - RIDGE * weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def main():
    lines = ['"""Written by scripts/fit_evaluation.py."""', "", "WEIGHTS: dict[str, float] = {"]
    with Pool() as pool:
        for game in GAMES:
            weights = fit(pool.starmap(positions, [(game, number) for number in range(GAMES_EACH)], 200))
            lines += [f"    # {game}", *(f"    {json.dumps(name)}: {weight}," for name, weight in weights.items())]
    TARGET.write_text("\n".join([*lines, "}", ""]))


if __name__ == "__main__":
    main()
