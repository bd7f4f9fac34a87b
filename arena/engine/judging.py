"""What a decision cost, by the evaluation. It is given a view, so it knows no more than the seat did."""

from collections.abc import Sequence
from math import ceil
from random import Random
from typing import NamedTuple

import numpy as np

from arena.engine.evaluation import Array, Evaluation
from arena.engine.lookahead import after_each
from arena.engine.luck import ROLLS_OF_TWO_DICE
from arena.engine.moves import Move
from arena.engine.view import View

FIRST_LOOK = 6
SHORTLIST = 4


class Judgement(NamedTuple):
    played: Move
    better: Move
    """The same move, where none seemed better."""
    cost: float
    """In the seat's chance of winning. Noise can take it below 0."""
    error: float
    """The cost's standard error, from the sampling alone."""


def judge(evaluation: Evaluation, view: View, played: Move, rng: Random, care: int) -> Judgement:
    """The cost is taken on new samples, since the best of many noisy values is too high. `care` multiplies them."""

    def values(moves: Sequence[Move], samples: int) -> Array:
        reached = after_each(view.sample_states(rng, samples), moves)
        return evaluation.chances(reached)[:, view.seat].reshape(len(moves), samples)

    def best(moves: Sequence[Move], samples: int, count: int) -> list[Move]:
        order = np.argsort(-values(moves, samples).mean(axis=1), kind="stable")
        return [moves[index] for index in order[:count]]

    samples = care * ROLLS_OF_TWO_DICE
    others = [move for move in view.legal_moves if move is not played]
    if len(others) > SHORTLIST:
        others = best(others, care * FIRST_LOOK, max(SHORTLIST, ceil(len(others) / 8)))
    (better,) = best([played, *others], samples, 1)
    if better is played:
        return Judgement(played, played, 0.0, 0.0)
    gains = np.diff(values([played, better], samples), axis=0)
    return Judgement(played, better, float(gains.mean()), float(gains.std(ddof=1) / samples**0.5))
