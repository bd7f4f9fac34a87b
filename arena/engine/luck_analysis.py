"""Measures the luck in a played game, by evaluating the state after each step (the deal, or one decision).

A step's luck is the value of the state that followed, minus the mean value of the states that could have followed.
The expected luck is 0 even if the evaluation is poor, because all of those states are equally likely.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np

from arena.engine.evaluation import Evaluation
from arena.engine.lookahead import OutcomeSampler, Step, replay_steps
from arena.engine.places import Array, pairwise_chances
from arena.engine.setup import Setup
from arena.engine.state import State

STATES_PER_BATCH = 64  # A larger batch is slower, because its arrays do not fit in the CPU cache.

# `_sample_counts` uses these. They were tuned for the least noise in a given time, on games between house bots.
MIN_SAMPLES = 2
STAKE_OF_DOUBT = 0.2
STAKE_EXPONENT = 0.55

Measure = Callable[[Array], Array]
"""A function that turns strengths, indexed [state, seat, place, style], into any values indexed by state."""


class ValueTrace(NamedTuple):
    """The values of a game's states. Each array has a row for the deal, and then a row for each decision."""

    reached: Array
    """The value of the state that followed the step."""
    expected: Array
    """The mean value of the states that could have followed the step."""

    @property
    def luck(self) -> Array:
        return self.reached - self.expected


def trace_values(
    evaluation: Evaluation, setup: Setup, key: bytes, codes: Sequence[int], measure: Measure, samples: int
) -> ValueTrace:
    """Evaluate each step of a game, with that many samples of each step that involves chance."""
    steps = replay_steps(setup, key, codes)
    reached = measure(evaluation.strengths_of_any([step.after for step in steps])).astype(np.float64)
    plan = [(step, samples) for step in steps if step.has_chance]
    expected = reached.copy()
    expected[[step.has_chance for step in steps]] = _mean_values(
        evaluation, OutcomeSampler(setup, key), plan, measure
    )
    return ValueTrace(reached, expected)


def measure_pair_luck(
    evaluation: Evaluation,
    setup: Setup,
    key: bytes,
    codes: Sequence[int],
    random_seats: Collection[int] = (),
    forfeits: Mapping[int, int] | None = None,
) -> Array:
    """Return how much luck added to the scores of a whole game, indexed like one state of `pairwise_chances`.

    `forfeits` has the seats that faulted, with the number of decisions by then. Later luck means nothing to them.
    """
    every_step = replay_steps(setup, key, codes, random_seats)
    numbers = [number for number, step in enumerate(every_step) if step.has_chance]
    steps = [every_step[number] for number in numbers]
    reached = pairwise_chances(evaluation.strengths_of_any([step.after for step in steps]))
    plan = list(zip(steps, _sample_counts(reached, evaluation.luck_samples), strict=True))
    luck = reached - _mean_values(evaluation, OutcomeSampler(setup, key), plan, pairwise_chances)
    for seat, decisions in (forfeits or {}).items():
        pairs = [seat in pair for pair in combinations(range(setup.players), 2)]
        luck[bisect_right(numbers, decisions) :, pairs] = 0
    return luck.sum(axis=0, dtype=np.float64)


def _sample_counts(chances: Array, most: int) -> list[int]:
    """Spend the samples where the stake is high: where the chances changed a lot, or the result was in doubt.

    This may look at what really happened, because the mean of the samples has no bias, however many there are.
    """
    after = chances.diagonal(axis1=2, axis2=3)  # Both seats have the same style.
    before = np.concatenate([after[:1], after[:-1]])
    doubt = np.maximum(before * (1 - before), after * (1 - after))
    stakes = (np.abs(after - before) + STAKE_OF_DOUBT * doubt).mean(axis=(1, 2))
    counts = np.maximum(most * stakes**STAKE_EXPONENT, MIN_SAMPLES)
    return list(map(round, counts.tolist()))


def _mean_values(
    evaluation: Evaluation, sampler: OutcomeSampler, plan: Sequence[tuple[Step, int]], measure: Measure
) -> Array:
    """Return the mean value of each step's outcomes. The plan has each step with its number of samples."""
    strengths, all_weights, sizes = [], [], []
    batch: list[State] = []
    for number, (step, samples) in enumerate(plan, 1):
        states, state_weights = sampler.sample(step, samples)
        batch += states
        all_weights += state_weights
        sizes.append(len(states))
        if len(batch) >= STATES_PER_BATCH or number == len(plan):
            strengths.append(evaluation.strengths_of_any(batch))
            batch = []
    values, starts = measure(np.concatenate(strengths)), list(accumulate(sizes[:-1], initial=0))
    weights = np.array(all_weights, np.float32).reshape(-1, *[1] * (values.ndim - 1))
    return np.add.reduceat(values * weights, starts) / np.add.reduceat(weights, starts)
