"""Fits the weights of ismcts's evaluation to tactician's games against itself, and writes weights.py.

It is logistic regression on TD(lambda) targets: each position learns mostly from the next few, which is far
less noisy than learning from who won. The games are seeded, and no league plays them.
"""

import json
import random
from collections import defaultdict
from multiprocessing import Pool
from pathlib import Path

import numpy as np

import arena
from arena.games import RELEASED
from arena_bots.ismcts import clock, evaluation
from arena_bots.tactician import ranked_moves

BATCHES, BATCH = 40, 400
WANDERING = 0.1  # How often a lesser move is played, so that the fit meets what a search meets.
LAMBDA = 0.7
RIDGE = 2.0
TARGET = Path(__file__).parent.parent / "bots/arena_bots/ismcts/weights.py"


def features(view):
    if view.game == "reinforcements":
        return evaluation.kingdom_features(view)
    army = view.armies[view.seat]
    return evaluation.army_features(army.suit, army.health)


def play_batch(game, number):
    """Each feature, seat 0's less seat 1's, at each round or turn; and each game's length and score."""
    rng, columns, games, rows = (
        random.Random(f"fit {game} {number}"),
        defaultdict(lambda: defaultdict(float)),
        [],
        0,
    )
    options = {"suits": "dealt"} if game == "four-armies" and number % 2 else {}
    for _ in range(BATCH):
        state, seen, first = arena.new_game(game, seed=rng.getrandbits(64), **options), 0, rows
        while not state.is_over:
            view = state.view(state.to_move)
            if clock(view) > seen:
                for sign, seat in ((1, 0), (-1, 1)):
                    for name, size in features(state.view(seat)):
                        columns[name][rows] += sign * size
                seen, rows = clock(view), rows + 1
            moves = ranked_moves(view)
            state.play(rng.choice(moves[:6]) if seen and rng.random() < WANDERING else moves[0])
        games.append((rows - first, (state.ranks[1] - state.ranks[0] + 1) / 2))
    dense = {name: np.zeros(rows, np.float32) for name in columns}
    for name, cells in columns.items():
        dense[name][list(cells)] = list(cells.values())
    return dense, games


def targets(values, games):
    found, row = [], len(values)
    for length, score in reversed(games):
        for _ in range(length):
            found.append(score)
            row -= 1
            score = LAMBDA * score + (1 - LAMBDA) * values[row]
    return np.array(found[::-1])


def fit(batches):
    names = sorted({name for columns, _ in batches for name in columns})
    blanks = [np.zeros(sum(length for length, _ in games), np.float32) for _, games in batches]
    parts = [
        [columns.get(name, blank) for name in names] for (columns, _), blank in zip(batches, blanks, strict=True)
    ]
    table, games = np.hstack(parts).T.astype(float), [game for _, games in batches for game in games]
    weights = np.zeros(len(names))
    for step in range(40):
        values = 1 / (1 + np.exp(-table @ weights))
        if step % 5 == 0:
            curvature = table.T @ (table * (values * (1 - values))[:, None]) + RIDGE * np.eye(len(names))
        weights += np.linalg.solve(
            curvature, table.T @ (targets(values.tolist(), games) - values) - RIDGE * weights
        )
    return dict(zip(names, weights.round(4).tolist(), strict=True))


def main():
    lines = ['"""Written by scripts/fit_evaluation.py."""', "", "WEIGHTS: dict[str, float] = {"]
    with Pool() as pool:
        for game in RELEASED:
            weights = fit(pool.starmap(play_batch, [(game, number) for number in range(BATCHES)], 1))
            lines += [f"    # {game}", *(f"    {json.dumps(name)}: {weight}," for name, weight in weights.items())]
    TARGET.write_text("\n".join([*lines, "}", ""]))


if __name__ == "__main__":
    main()
