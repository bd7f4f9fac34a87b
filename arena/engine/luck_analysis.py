"""Measures the luck in a played game, by evaluating the state after each step (the deal, or one decision).

A step's luck is the value of the state that followed, minus the mean value of the states that could have followed.
The expected luck is 0 even if the evaluation is poor, because all of those states are equally likely.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.engine.evaluation import Array, Evaluation
from arena.engine.state import State

STATES_PER_BATCH = 400

Measure = Callable[[Array], Array]
"""A function that turns strengths, indexed [state, seat, style], into any values indexed by state."""


class ValueTrace(NamedTuple):
    """The values of a game's states. Each array has a row for the deal, and then a row for each decision."""

    reached: Array
    """The value of the state that followed the step."""
    expected: Array
    """The mean value of the states that could have followed the step."""

    @property
    def luck(self) -> Array:
        return self.reached - self.expected


def trace_values(evaluation: Evaluation, steps: Iterator[list[State]], measure: Measure) -> ValueTrace:
    """Evaluate each step of a game. A step is a list of states, as described in lookahead.py."""
    parts = [_evaluate_batch(evaluation, batch, measure) for batch in _in_batches(steps)]
    return ValueTrace(*map(np.concatenate, zip(*parts, strict=True)))


def _in_batches(steps: Iterator[list[State]]) -> Iterator[list[list[State]]]:
    batch, size = [], 0
    for step in steps:
        batch.append(step)
        size += len(step)
        if size >= STATES_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _evaluate_batch(evaluation: Evaluation, steps: list[list[State]], measure: Measure) -> ValueTrace:
    values = measure(evaluation.strengths_of_any([state for step in steps for state in step])).astype(np.float64)
    sizes = np.array([len(step) for step in steps])
    starts = sizes.cumsum() - sizes
    reached = values[starts]
    alternatives = (sizes - 1).reshape(-1, *[1] * (values.ndim - 1))
    alternatives_mean = (np.add.reduceat(values, starts) - reached) / np.maximum(alternatives, 1)
    return ValueTrace(reached, np.where(alternatives, alternatives_mean, reached))


def pairwise_chances(strengths: Array) -> Array:
    """Return the chance that the lower-numbered seat of each pair of seats finishes above the other.

    The result is indexed [state, pair, lower seat's style, higher seat's style].
    """
    lower, higher = map(list, zip(*combinations(range(strengths.shape[1]), 2), strict=True))
    gaps = strengths[:, lower, :, None] - strengths[:, higher, None, :]
    return 0.5 + 0.5 * np.tanh(gaps / 2)


def measure_seat_luck(evaluation: Evaluation, steps: Iterator[list[State]], players: int) -> Array:
    """Return how much luck added to each seat's score, indexed [seat, rival, seat's style, rival's style]."""
    luck = np.zeros((players, players, evaluation.styles, evaluation.styles))
    totals = trace_values(evaluation, steps, pairwise_chances).luck.sum(axis=0)
    for (lower, higher), total in zip(combinations(range(players), 2), totals, strict=True):
        luck[lower, higher], luck[higher, lower] = total, -total.T
    return luck
