"""The winning chances along a replay, and the moves at which they changed most."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.engine.evaluation import Array, Evaluation, evaluation_of
from arena.engine.lookahead import OutcomeSampler, Step
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.store.records import GameRecord

MAX_TURNING_POINTS = 3
MIN_CHANGE = 0.1
SAMPLES = 72


class TurningPoint(NamedTuple):
    """A decision after which one seat's chance of winning changed a lot."""

    seat: int
    before: float
    after: float
    mover: int
    is_luck: bool
    """Whether the dice and the draws explain more of the change than the decision does."""

    @property
    def cause(self) -> str:
        return "luck" if self.is_luck else "play"

    @property
    def text(self) -> str:
        """In this text, @0 stands for the name of seat 0, and so on."""
        change = f"{'rose' if self.after > self.before else 'fell'} from {self.before:.0%} to {self.after:.0%}"
        cause = "luck" if self.is_luck else "its own move" if self.mover == self.seat else f"@{self.mover}'s move"
        return f"@{self.seat}'s chance of winning {change}, mostly through {cause}."


def trace_game(
    setup: Setup, record: GameRecord, states: Sequence[State], decisions: Sequence[int]
) -> tuple[list[list[float]], dict[int, TurningPoint]]:
    """Return the chances in each frame, and the turning points by frame. Both are empty without an evaluation.

    `decisions` has the number of decisions before each state. The evaluation is trained on the states at which a
    bot decides. So the chances change once for each decision, at whichever of its moves seems to matter most.
    """
    if not (evaluation := evaluation_of(setup.game)):
        return [], {}
    estimates = evaluation.chances(states)
    for fault in record.faults:
        first = len(states) - 1 if fault.decision is None else bisect_right(decisions, fault.decision) - 1
        estimates[first:, fault.seat] = 0
    estimates /= np.maximum(estimates.sum(axis=1, keepdims=True), 1e-30)
    if record.faults:  # The game may be over although its state is not.
        estimates[-1] = [(seat in record.winners) / max(len(record.winners), 1) for seat in range(setup.players)]
    chances, changes = estimates.copy(), []
    first_fault = min((fault.decision or 0 for fault in record.faults), default=record.decisions + 1)
    last_judged = min(first_fault - 1, record.decisions if record.ending == "won" else record.decisions - 1)
    for decision in range(1, record.decisions + 1):
        before, after = bisect_left(decisions, decision) - 1, bisect_right(decisions, decision) - 1
        steps = np.abs(np.diff(estimates[before : after + 1], axis=0)).max(axis=1)
        frame = before + 1 + int(steps.argmax())
        chances[before:frame], chances[frame:after] = estimates[before], estimates[after]
        if decision <= last_judged:
            changes.append((float(np.abs(estimates[after] - estimates[before]).max()), frame, before, after))
    sampler, points = OutcomeSampler(setup, record.seed), {}
    for change, frame, before, after in sorted(changes, reverse=True)[:MAX_TURNING_POINTS]:
        if change >= MIN_CHANGE:
            step = Step(states[before], setup.moves_by_code[record.codes[decisions[before]]], states[after])
            points[frame] = _judge(evaluation, sampler, step, states[before].seat, estimates[[before, after]])
    return chances.tolist(), dict(sorted(points.items()))


def _judge(evaluation: Evaluation, sampler: OutcomeSampler, step: Step, mover: int, chances: Array) -> TurningPoint:
    """Luck is the difference between what followed the move, and the mean of what could have followed it."""
    before, after = chances
    seat = int((after - before).argmax() if len(before) == 2 else np.abs(after - before).argmax())
    luck = 0.0
    if step.has_chance:
        outcomes, weights = sampler.sample(step, SAMPLES)
        luck = after[seat] - np.average(evaluation.chances(outcomes)[:, seat], weights=weights)
    is_luck = bool(luck / (after[seat] - before[seat]) > 0.5)
    return TurningPoint(seat, float(before[seat]), float(after[seat]), mover, is_luck)
