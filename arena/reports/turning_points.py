"""The winning chances along a replay, and the moments at which they changed most."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from enum import StrEnum
from random import Random
from typing import NamedTuple

import numpy as np

from arena.engine.evaluation import Evaluation, evaluation_of
from arena.engine.game import Game
from arena.engine.lookahead import play_each_move
from arena.engine.move_cost import estimate_move_cost
from arena.engine.moves import Move
from arena.engine.narration import SEAT_PLACEHOLDERS
from arena.engine.places import Array
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.store.records import GameRecord

MAX_TURNING_POINTS = 3
MIN_CHANGE = 0.1
SAMPLES = 72


class Cause(StrEnum):
    LUCK = "luck"
    """The dice, the draws, or cards that the mover could not see."""
    PLAY = "play"
    FORFEIT = "forfeit"


class TurningPoint(NamedTuple):
    """A moment at which one seat's chance of winning changed a lot."""

    decision: int
    seat: int
    before: float
    after: float
    cause: Cause
    mover: int
    played: str = ""
    better: str = ""
    """For a point of play: the move in words, and a better one if the move was a mistake."""

    def text(self, viewpoint: int | None = None) -> str:
        """Here @0 stands for the name of seat 0, and so on. Another seat is not told the mover's cards."""
        direction = "rose" if self.after > self.before else "fell"
        change = f"@{self.seat}'s chance of winning {direction} from {self.before:.0%} to {self.after:.0%}"
        if self.cause is not Cause.PLAY:
            return f"{change}, {'mostly through luck' if self.cause is Cause.LUCK else 'because it forfeited'}."
        mover = "its own" if self.mover == self.seat else f"@{self.mover}'s"
        if viewpoint not in (None, self.mover):
            return f"{change}, mostly through {mover} move."
        advice = f" It was better to {self.better}." if self.better else ""
        return f"{change}, mostly through {mover} choice to {self.played}.{advice}"


def move_in_words(game: Game, move: Move) -> str:
    """A game describes a move to the player who makes it. This describes it to someone who watches."""
    words = game.describe_move(move, SEAT_PLACEHOLDERS)
    return f'play "{move}"' if words == str(move) else words.replace(" your ", " its ")


class ChanceTrace:
    """Both results are empty if the game has no evaluation."""

    def __init__(self, setup: Setup, record: GameRecord, states: Sequence[State], decisions: Sequence[int]) -> None:
        """`states` has the state of each frame, and `decisions` the number of decisions before it."""
        self._setup, self._record, self._states, self._decisions = setup, record, states, decisions
        self.chances: list[list[float]] = []
        """For each frame and seat."""
        self.turning_points: dict[int, TurningPoint] = {}
        """By frame, in order."""
        self._forfeit_frames = {
            fault.seat: self._frame_of(record.decisions if fault.decision is None else fault.decision)
            for fault in record.faults
        }
        if evaluation := evaluation_of(setup.game):
            self._trace(evaluation)

    def _frame_of(self, decision: int) -> int:
        """Return the frame before that decision. It comes after any forced moves."""
        return bisect_right(self._decisions, decision) - 1

    def _forfeits_by(self, frame: int) -> list[int]:
        return [seat for seat, first in self._forfeit_frames.items() if first <= frame]

    def _trace(self, evaluation: Evaluation) -> None:
        """The evaluation knows only states with a choice. So the chances change once for each decision."""
        record, unadjusted = self._record, evaluation.chances(self._states)
        estimates = np.array([_without(self._forfeits_by(frame), row) for frame, row in enumerate(unadjusted)])
        if record.faults:  # The game may be over although its state is not.
            estimates[-1] = [
                (seat in record.winners) / max(len(record.winners), 1) for seat in range(len(record.seats))
            ]
        points = {}
        for seat, frame in self._forfeit_frames.items():
            chance = float(_without(self._forfeits_by(frame - 1), unadjusted[frame])[seat])
            points[frame] = TurningPoint(self._decisions[frame], seat, chance, 0, Cause.FORFEIT, seat)
        spans = [(self._frame_of(decision), self._frame_of(decision + 1)) for decision in range(record.decisions)]
        sizes = {span: np.abs(estimates[span[1]] - estimates[span[0]]).max() for span in spans}
        # The jump at a forfeit, or to a shared first place, is not the effect of a move.
        other_causes = {*points, len(estimates) - 1} if len(record.winners) > 1 else set(points)
        large = [span for span in spans if sizes[span] >= MIN_CHANGE and span[1] not in other_causes]
        largest = sorted(large, key=sizes.__getitem__, reverse=True)[:MAX_TURNING_POINTS]
        chances = estimates.copy()
        for before, after in spans:
            frame = before + 1 + np.abs(np.diff(estimates[before : after + 1], axis=0)).max(axis=1).argmax()
            if (before, after) in largest:
                point = self._judge(evaluation, before, estimates[before], estimates[after])
                frame = before + 1 if point.cause is Cause.PLAY else frame
                points[int(frame)] = point
            chances[before:frame], chances[frame:after] = estimates[before], estimates[after]
        self.chances, self.turning_points = chances.tolist(), dict(sorted(points.items()))

    def _judge(self, evaluation: Evaluation, frame: int, before: Array, after: Array) -> TurningPoint:
        """The part of play is the change that the mover could expect, from the cards that it saw."""
        state, decision, forfeits = self._states[frame], self._decisions[frame], self._forfeits_by(frame)
        view, move = state.view(state.seat), self._setup.moves_by_code[self._record.codes[decision]]
        seat = int((after - before).argmax() if len(before) == 2 else np.abs(after - before).argmax())
        samples = view.sample_states(rng := Random(decision), SAMPLES)
        start, end = (
            _without(forfeits, evaluation.chances(states)).mean(axis=0)
            for states in (samples, play_each_move(samples, [move]))
        )
        point = TurningPoint(decision, seat, float(before[seat]), float(after[seat]), Cause.LUCK, view.seat)
        if (end[seat] - start[seat]) / (after[seat] - before[seat]) < 0.5 or view.seat in forfeits:
            return point
        cost, game = estimate_move_cost(evaluation, view, move, rng, effort=1), self._setup.game
        better = move_in_words(game, cost.better) if cost.cost > max(2 * cost.error, MIN_CHANGE / 5) else ""
        return point._replace(cause=Cause.PLAY, played=move_in_words(game, move), better=better)


def _without(seats: Collection[int], chances: Array) -> Array:
    """Share the chances of those seats among the others. The last axis is the seat."""
    if not seats:
        return chances
    left = np.where(np.isin(np.arange(chances.shape[-1]), list(seats)), 0, chances + 1e-30)
    return left / np.maximum(left.sum(axis=-1, keepdims=True), 1e-30)
