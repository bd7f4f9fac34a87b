"""Learns a game's evaluation from self-play, and writes its weights.

    python scripts/train_evaluation.py GAME

Run it with a compiled arena, and install again to use the weights. Each round plays games with the network as
it stands, and then fits the network to the latest rounds' games. Every seed is fixed, and the number of workers
changes nothing, so one kind of processor gives the same weights each time. docs/luck.md has the reasons.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Before numpy loads. Threads would add in another order.

import argparse
import gc
import time
from collections import deque
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from evaluation import fitting, self_play

from arena.engine.network import WEIGHTS
from arena.games import BUILT_IN

ROOT = Path(__file__).parent.parent
ROUNDS = 300
GAMES_A_ROUND = {"four-armies": 160, "reinforcements": 260}
GAMES_A_JOB = 10
UNTRAINED_ROUNDS = 50  # In these, tactician stands in for the best style, and luck is left in.
SHARE_KEPT = 0.4  # Of the rounds so far. The earlier ones' targets are out of date.
PASSES = (1, 6)  # How often a state is learnt from: while untrained, and then. More would learn the games by heart.
RATES = (1.5e-3, 3e-4)  # In the first round, and in the last.
TRACES = (0.92, 0.8)  # The lambda of TD(lambda), likewise.


def arguments():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("game", choices=list(BUILT_IN))
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--games", type=int, help="in each round")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--out", type=Path, help="default: the game's folder in this checkout")
    return parser.parse_args()


def train(game, rounds, games, pool, out):
    rng, began = np.random.default_rng(0), time.monotonic()
    network = fitting.new_network(self_play.features_of(game).WIDTH, len(self_play.STYLES), rng)
    adam, kept, errors = fitting.Adam(network), deque(), []
    for number in range(rounds):
        seeds = range(number * games, (number + 1) * games)
        jobs = [seeds[start : start + GAMES_A_JOB] for start in range(0, games, GAMES_A_JOB)]
        rate, trace = (first + (last - first) * number / rounds for first, last in (RATES, TRACES))
        is_trained = number >= UNTRAINED_ROUNDS
        play = partial(self_play.lessons_of, game, adam.settled.weights, is_trained, trace)
        fresh = self_play.by_table(lessons for tables in pool.imap(play, jobs) for lessons in tables)
        errors.append(fitting.slopes(adam.settled, *fresh[0])[1])

        kept.append(fresh)
        if len(kept) > 1 + SHARE_KEPT * number:
            kept.popleft()
        steps = 1 + PASSES[is_trained] * sum(len(lessons.rows) for lessons in fresh) // fitting.BATCH
        adam.fit([lessons for tables in kept for lessons in tables], steps, rate, rng)
        adam.settled.save(out)
        if (number + 1) % 10 == 0:
            error, minutes = np.mean(errors[-10:]) ** 0.5, (time.monotonic() - began) / 60
            print(f"round {number + 1}: error on new games {error:.4f}, {minutes:.1f} min", flush=True)


if __name__ == "__main__":
    asked = arguments()
    gc.set_threshold(100_000)
    folder = ROOT.joinpath(*self_play.features_of(asked.game).__package__.split("."))
    with Pool(asked.workers) as workers:
        train(
            asked.game,
            asked.rounds,
            asked.games or GAMES_A_ROUND[asked.game],
            workers,
            asked.out or folder / WEIGHTS,
        )
