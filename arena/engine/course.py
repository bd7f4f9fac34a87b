"""How a game went, by an evaluation: what each step led to, and what it would have led to on average.

The difference is the step's luck. Its mean is 0 whatever the evaluation says, since the state that followed is
as likely as any of those that could have.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.engine.evaluation import Array, Evaluation
from arena.engine.state import State

STATES_AT_ONCE = 400

Measure = Callable[[Array], Array]
"""From strengths by state, seat and style, to anything by state."""


class Course(NamedTuple):
    """Each has a row for the deal, and then one for each decision."""

    reached: Array
    expected: Array

    @property
    def luck(self) -> Array:
        return self.reached - self.expected


def course(evaluation: Evaluation, steps: Iterator[list[State]], measure: Measure) -> Course:
    """`steps` are as `lookahead.steps` gives them."""
    parts = [_part(evaluation, batch, measure) for batch in _in_batches(steps)]
    return Course(*map(np.concatenate, zip(*parts, strict=True)))


def _in_batches(steps: Iterator[list[State]]) -> Iterator[list[list[State]]]:
    batch, size = [], 0
    for step in steps:
        batch.append(step)
        size += len(step)
        if size >= STATES_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _part(evaluation: Evaluation, steps: list[list[State]], measure: Measure) -> Course:
    values = measure(evaluation.of_any([state for step in steps for state in step])).astype(np.float64)
    sizes = np.array([len(step) for step in steps])
    starts = sizes.cumsum() - sizes
    reached = values[starts]
    others = (sizes - 1).reshape(-1, *[1] * (values.ndim - 1))
    mean_of_others = (np.add.reduceat(values, starts) - reached) / np.maximum(others, 1)
    return Course(reached, np.where(others, mean_of_others, reached))


def duels(strengths: Array) -> Array:
    """By state, pair of seats, and the style of each: the chance that the lower seat finishes above the other."""
    lower, higher = map(list, zip(*combinations(range(strengths.shape[1]), 2), strict=True))
    gaps = strengths[:, lower, :, None] - strengths[:, higher, None, :]
    return 0.5 + 0.5 * np.tanh(gaps / 2)


def luck_of_each_seat(evaluation: Evaluation, steps: Iterator[list[State]], players: int) -> Array:
    """By seat, rival, the seat's style and the rival's: how much the game's luck added to its score."""
    luck = np.zeros((players, players, evaluation.styles, evaluation.styles))
    totals = course(evaluation, steps, duels).luck.sum(axis=0)
    for (lower, higher), total in zip(combinations(range(players), 2), totals, strict=True):
        luck[lower, higher], luck[higher, lower] = total, -total.T
    return luck
