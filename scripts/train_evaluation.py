"""Learns a game's evaluation from self-play, and writes its weights.

    python scripts/train_evaluation.py GAME

Run it with a compiled arena, and install again to use the weights. Each round plays games with the network as
it stands, and then fits the network to the latest rounds' games. evaluation/polishing.py is a second stage.
Every seed is fixed, and the number of workers changes nothing, so one kind of processor gives the same weights
each time. docs/luck.md has the reasons.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Before numpy loads. Threads would add in another order.

import argparse
import gc
import time
from collections import deque
from copy import deepcopy
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from evaluation import fitting, polishing, self_play

from arena.engine.network import WEIGHTS, Network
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

POLISHING_ROUNDS = {"four-armies": 200, "reinforcements": 0}
GATHERING_ROUNDS = 30  # In these the network stays as it is, since it would learn so few games by heart.
ROUNDS_KEPT, ROUNDS_REVISITED = 150, 10
POLISHING_RATES = (4e-4, 5e-5)


def arguments():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("game", choices=list(BUILT_IN))
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--polishing", type=int, metavar="ROUNDS", help="of the second stage")
    parser.add_argument("--games", type=int, help="in each round")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--out", type=Path, help="default: the game's folder in this checkout")
    return parser.parse_args()


def jobs_of(number, games):
    seeds = range(number * games, (number + 1) * games)
    return [seeds[start : start + GAMES_A_JOB] for start in range(0, games, GAMES_A_JOB)]


def report(number, errors, began):
    if (number + 1) % 10 == 0:
        error, minutes = np.mean(errors[-10:]) ** 0.5, (time.monotonic() - began) / 60
        print(f"round {number + 1}: error on new games {error:.4f}, {minutes:.1f} min", flush=True)


def train(game, rounds, games, pool, out):
    rng, began = np.random.default_rng(0), time.monotonic()
    network = fitting.new_network(self_play.features_of(game).WIDTH, len(self_play.STYLES), rng)
    adam, kept, errors = fitting.Adam(network), deque(), []
    for number in range(rounds):
        rate, trace = (first + (last - first) * number / rounds for first, last in (RATES, TRACES))
        is_trained = number >= UNTRAINED_ROUNDS
        play = partial(self_play.lessons_of, game, adam.settled.weights, is_trained, trace)
        fresh = self_play.by_table(
            lessons for tables in pool.imap(play, jobs_of(number, games)) for lessons in tables
        )
        errors.append(fitting.slopes(adam.settled, *fresh[0])[1])

        kept.append(fresh)
        if len(kept) > 1 + SHARE_KEPT * number:
            kept.popleft()
        steps = 1 + PASSES[is_trained] * sum(len(lessons.rows) for lessons in fresh) // fitting.BATCH
        adam.fit([lessons for tables in kept for lessons in tables], steps, rate, rng)
        adam.settled.save(out)
        report(number, errors, began)


def polish(game, numbers, games, pool, out):
    """Goes on from the weights in `out`. The workers play a round while this process learns from earlier ones."""
    rng, began = np.random.default_rng(1), time.monotonic()
    adam, kept, errors = fitting.Adam(Network.load(out)), deque(maxlen=ROUNDS_KEPT), []
    for number, rate in zip(numbers, np.linspace(*POLISHING_RATES, len(numbers)).tolist(), strict=True):
        play = partial(polishing.stories_of, game, deepcopy(adam.settled.weights))
        playing = pool.imap(play, jobs_of(number, games))
        if len(kept) >= GATHERING_ROUNDS:
            revisited = [kept[index] for index in rng.choice(len(kept), ROUNDS_REVISITED, replace=False)]
            tables = [polishing.lessons_in(stories, adam.settled) for own in revisited for stories in own]
            states = sum(len(lessons.rows) for lessons in tables) // ROUNDS_REVISITED
            adam.fit(tables, 1 + PASSES[1] * states // fitting.BATCH, rate, rng)
            adam.settled.save(out)

        kept.append(self_play.by_table(stories for tables in playing for stories in tables))
        errors.append(fitting.slopes(adam.settled, *polishing.lessons_in(kept[-1][0], adam.settled))[1])
        report(number, errors, began)


if __name__ == "__main__":
    asked = arguments()
    gc.set_threshold(100_000)
    folder = ROOT.joinpath(*self_play.features_of(asked.game).__package__.split("."))
    games, out = asked.games or GAMES_A_ROUND[asked.game], asked.out or folder / WEIGHTS
    more = POLISHING_ROUNDS[asked.game] if asked.polishing is None else asked.polishing
    with Pool(asked.workers) as workers:
        train(asked.game, asked.rounds, games, workers, out)
        polish(asked.game, range(asked.rounds, asked.rounds + more), games, workers, out)
