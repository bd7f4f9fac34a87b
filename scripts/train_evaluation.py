"""Trains a game's evaluation networks by self-play, and writes their weights.

    python scripts/train_evaluation.py GAME               # Both networks, from nothing.
    python scripts/train_evaluation.py GAME --only-places # The one for three and four seats, from the one for two.

Run this with a compiled arena, and reinstall arena to use the weights. Each round plays games with the current
network, and then fits the network to the games of recent rounds.
All seeds are fixed, so the same kind of processor always produces the same weights, with any number of workers.
The shipped weights were trained with earlier versions of the features and the search, so they differ from those.
Each stage overwrites the weights as it goes. The first rounds of a later stage only collect games.
docs/reference/statistics.md explains the method.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Set before numpy loads. Threads would change the order of sums.

import argparse
import gc
import time
from collections import deque
from copy import deepcopy
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

import numpy as np
from evaluation import fitting, polishing, self_play

from arena.engine.network import WEIGHTS_FILES, Network
from arena.games import BUILT_IN

ROOT = Path(__file__).parent.parent
TABLES = self_play.Tables({2: 0.92, 3: 0.05, 4: 0.03}, style_shares=(0.34, 0.31, 0.22, 0.13), max_decisions=400)
ROUNDS = 300
GAMES_PER_ROUND = {"four-armies": 160, "reinforcements": 260}
GAMES_PER_JOB = 10
UNTRAINED_ROUNDS = 50  # In these rounds, `tactician` replaces the network as a player, and luck is not measured.
SHARE_KEPT = 0.4  # The share of rounds whose games are kept. The targets of older rounds are out of date.
PASSES = (1, 6)  # Training passes per state, in the untrained rounds and after them. More would overfit.
LEARNING_RATES = (1.5e-3, 3e-4)  # The learning rate in the first round and in the last.
TD_LAMBDAS = (0.92, 0.8)  # The lambda of TD(lambda) in the first round and in the last.

ROUNDS_KEPT = 150  # The later stages keep the games of this many rounds.
ROUNDS_REVISITED = 10  # Each of their rounds trains on this many of the kept rounds.


class Polishing(NamedTuple):
    """A stage that starts from a trained network."""

    tables: self_play.Tables
    rounds: int
    games: int
    gathering_rounds: int
    """These rounds only collect games, since the network would overfit so few."""
    td_lambda: float
    rates: tuple = (4e-4, 5e-5)
    """The learning rate in the first round and in the last."""
    passes: int = PASSES[1]
    """Training passes per state. Targets with less noise allow more."""
    result_share: float = 0
    """The share of each target that comes from the game's result."""


SEARCHING_TABLES = TABLES._replace(style_shares=(0.55, 0.2, 0.15, 0.1))
LARGE_TABLES = SEARCHING_TABLES._replace(size_shares={3: 0.35, 4: 0.65}, max_decisions=2000)
# A search also evaluates the moves that it rejects. More random moves teach the network what follows those.
EXPLORING_TABLES = LARGE_TABLES._replace(exploration=0.1)
STRONG_TABLES = EXPLORING_TABLES._replace(style_shares=(0.94, 0.03, 0.02, 0.01), quick_share=0.3)
EXPLORING = Polishing(
    EXPLORING_TABLES, rounds=320, games=40, gathering_rounds=10, td_lambda=0.3, rates=(2e-4, 1e-5), passes=24
)
SECOND_STAGES = {
    "four-armies": Polishing(SEARCHING_TABLES, rounds=200, games=160, gathering_rounds=30, td_lambda=0.8),
    "reinforcements": Polishing(SEARCHING_TABLES, rounds=0, games=260, gathering_rounds=30, td_lambda=0.8),
}
PLACES_STAGES = {
    "four-armies": [
        Polishing(LARGE_TABLES, rounds=150, games=50, gathering_rounds=10, td_lambda=0.9),
        # Moves differ little in this game. Targets with less noise let the network tell them apart.
        Polishing(LARGE_TABLES, rounds=140, games=60, gathering_rounds=10, td_lambda=0.5, rates=(2e-4, 2e-5)),
        EXPLORING,
        # The suits have other values when every player is strong. A low lambda would take too long to carry that
        # back to the start of a game, so `result_share` mixes in the results.
        EXPLORING._replace(tables=STRONG_TABLES, rounds=150, games=50, passes=12, result_share=0.05),
    ],
    "reinforcements": [
        Polishing(
            LARGE_TABLES._replace(quick_share=0.64), rounds=150, games=110, gathering_rounds=10, td_lambda=0.9
        )
    ],
}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("game", choices=list(BUILT_IN))
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--polishing", type=int, metavar="ROUNDS", help="the number of rounds in the second stage")
    parser.add_argument(
        "--places", type=int, metavar="ROUNDS", help="the rounds of each stage at three and four seats"
    )
    parser.add_argument("--only-places", action="store_true", help="keep the network for two seats")
    parser.add_argument("--games", type=int, help="the number of games in each round")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="default: the game's folder in this checkout")
    return parser.parse_args()


def seed_batches(number, games):
    seeds = range(number * games, (number + 1) * games)
    return [seeds[start : start + GAMES_PER_JOB] for start in range(0, games, GAMES_PER_JOB)]


def report(number, errors, start_time):
    if (number + 1) % 10 == 0:
        error, minutes = np.mean(errors[-10:]) ** 0.5, (time.monotonic() - start_time) / 60
        print(f"round {number + 1}: error on new games {error:.4f}, {minutes:.1f} min", flush=True)


def train(game, rounds, games, pool, out):
    rng, start_time = np.random.default_rng(0), time.monotonic()
    network = fitting.new_network(self_play.features_module(game).WIDTH, rng)
    adam, kept, errors = fitting.Adam(network), deque(), []
    for number in range(rounds):
        rate, td_lambda = (first + (last - first) * number / rounds for first, last in (LEARNING_RATES, TD_LAMBDAS))
        is_trained = number >= UNTRAINED_ROUNDS
        play = partial(self_play.play_for_examples, game, adam.averaged.weights, is_trained, td_lambda, TABLES)
        fresh = self_play.join_by_table_size(
            examples for datasets in pool.imap(play, seed_batches(number, games)) for examples in datasets
        )
        errors.append(fitting.compute_gradient(adam.averaged, *fresh[0])[1])

        kept.append(fresh)
        if len(kept) > 1 + SHARE_KEPT * number:
            kept.popleft()
        steps = 1 + PASSES[is_trained] * sum(len(examples.rows) for examples in fresh) // fitting.BATCH_SIZE
        adam.fit([examples for datasets in kept for examples in datasets], steps, rate, rng)
        adam.averaged.save(out)
        report(number, errors, start_time)


def polish(game, stage, network, numbers, games, pool, out):
    """Run a later stage, starting from `network`. The workers play a round while this process trains."""
    rng, start_time = np.random.default_rng(1), time.monotonic()
    adam, kept, errors = fitting.Adam(network), deque(maxlen=ROUNDS_KEPT), []
    targets = {"td_lambda": stage.td_lambda, "result_share": stage.result_share}
    recompute = partial(polishing.recompute_examples, network=adam.averaged, **targets)
    for number, rate in zip(numbers, np.linspace(*stage.rates, len(numbers)).tolist(), strict=True):
        play = partial(polishing.play_for_trajectories, game, deepcopy(adam.averaged.weights), stage.tables)
        playing = pool.imap(play, seed_batches(number, games or stage.games))
        if len(kept) >= stage.gathering_rounds:
            revisited = [kept[index] for index in rng.choice(len(kept), ROUNDS_REVISITED, replace=False)]
            datasets = [recompute(trajectories) for stored_round in revisited for trajectories in stored_round]
            states = sum(len(examples.rows) for examples in datasets) // ROUNDS_REVISITED
            adam.fit(datasets, 1 + stage.passes * states // fitting.BATCH_SIZE, rate, rng)
            adam.averaged.save(out)

        kept.append(self_play.join_by_table_size(trajectories for datasets in playing for trajectories in datasets))
        errors.append(fitting.compute_gradient(adam.averaged, *recompute(kept[-1][-1]))[1])
        report(number, errors, start_time)


def main(args):
    game = args.game
    folder = args.out or ROOT.joinpath(*self_play.features_module(game).__package__.split("."))
    folder.mkdir(parents=True, exist_ok=True)
    for_two, for_more = folder / WEIGHTS_FILES[2], folder / WEIGHTS_FILES[4]
    second = SECOND_STAGES[game].rounds if args.polishing is None else args.polishing
    with Pool(args.workers) as pool:
        if not args.only_places:
            train(game, args.rounds, args.games or GAMES_PER_ROUND[game], pool, for_two)
            numbers = range(args.rounds, args.rounds + second)
            polish(game, SECOND_STAGES[game], Network.load(for_two), numbers, args.games, pool, for_two)
        fitting.with_every_place(Network.load(for_two)).save(for_more)
        numbers = range(0)
        for stage in PLACES_STAGES[game]:
            numbers = range(numbers.stop, numbers.stop + (stage.rounds if args.places is None else args.places))
            polish(game, stage, Network.load(for_more), numbers, args.games, pool, for_more)


if __name__ == "__main__":
    gc.set_threshold(100_000)
    main(parse_arguments())
