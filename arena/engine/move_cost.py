"""Estimates how much a move lowered a seat's expected score, compared with the best alternative.

The score is the share of the other seats that the seat finishes above. With two seats, it is the chance of winning.
The estimate starts from the seat's view, so it uses no information that the seat did not have.
"""

from collections.abc import Sequence
from math import ceil
from random import Random
from typing import NamedTuple

import numpy as np

from arena.engine.evaluation import Evaluation
from arena.engine.lookahead import play_each_move
from arena.engine.luck import ROLLS_OF_TWO_DICE
from arena.engine.moves import Move
from arena.engine.places import Array
from arena.engine.view import View

SHORTLIST_SAMPLES = 6
SHORTLIST_SIZE = 4


class MoveCost(NamedTuple):
    played: Move
    better: Move
    """The best move found. This equals `played` if no other move seemed better."""
    cost: float
    """The loss in the seat's expected score. Sampling noise can make it negative."""
    error: float
    """The standard error of `cost`, counting only the sampling noise."""


def best_move(evaluation: Evaluation, view: View, rng: Random, effort: int, favourite: Move | None = None) -> Move:
    """Return the move with the best expected score. `favourite` is always on the shortlist, and wins a tie."""

    def best(moves: Sequence[Move], samples: int, count: int) -> list[Move]:
        order = np.argsort(-_scores(evaluation, view, moves, rng, samples).mean(axis=1), kind="stable")
        return [moves[index] for index in order[:count]]

    others = [move for move in view.legal_moves if move is not favourite]
    if len(others) > SHORTLIST_SIZE:
        others = best(others, effort * SHORTLIST_SAMPLES, max(SHORTLIST_SIZE, ceil(len(others) / 8)))
    return best([favourite, *others] if favourite else others, effort * ROLLS_OF_TWO_DICE, 1)[0]


def _scores(evaluation: Evaluation, view: View, moves: Sequence[Move], rng: Random, samples: int) -> Array:
    """Return the seat's expected score after each move, indexed [move, sample]."""
    reached = play_each_move(view.sample_states(rng, samples), moves)
    return evaluation.scores(reached)[:, view.seat].reshape(len(moves), samples)


def estimate_move_cost(evaluation: Evaluation, view: View, played: Move, rng: Random, effort: int) -> MoveCost:
    """Find the best move in a view, and estimate what playing `played` cost. `effort` multiplies the sample sizes.

    The cost is measured on new samples, because the highest of many noisy values is biased upwards.
    """
    better = best_move(evaluation, view, rng, effort, favourite=played)
    if better is played:
        return MoveCost(played, played, 0.0, 0.0)
    samples = effort * ROLLS_OF_TWO_DICE
    gains = np.diff(_scores(evaluation, view, [played, better], rng, samples), axis=0)
    return MoveCost(played, better, float(gains.mean()), float(gains.std(ddof=1) / samples**0.5))
