"""Reviews one game with the evaluation: the expected scores, the luck, and the cost of each decision.

A seat's score is the share of the other seats that it finishes above. With two seats, its expected score is its
chance of winning.
"""

from collections.abc import Collection
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from arena.analysis.scores import score_of
from arena.engine.evaluation import best_play_chances, required_evaluation
from arena.engine.luck_analysis import ValueTrace, trace_values
from arena.engine.move_cost import MoveCost, estimate_move_cost
from arena.engine.places import expected_scores
from arena.engine.setup import Setup
from arena.store.records import GameRecord

REVIEW_EFFORT = 6
REVIEW_SAMPLES = 36


class JudgedDecision(NamedTuple):
    number: int
    seat: int
    estimate: MoveCost

    @property
    def is_a_mistake(self) -> bool:
        """Whether the cost is larger than the noise of the sampling."""
        return self.estimate.cost > max(2 * self.estimate.error, 0.0005)


class ScoreBreakdown(NamedTuple):
    """How one seat's expected score became its result. The first four fields add up to the fifth."""

    start: float
    """The expected score before the deal."""
    luck: float
    play: float
    """The change from every seat's moves. It includes the errors of the evaluation."""
    forfeit: float
    result: float


@dataclass(frozen=True)
class GameReview:
    game: GameRecord
    chances: ValueTrace
    """The result of `trace_chances`."""
    decisions: list[JudgedDecision]

    @property
    def scores(self) -> ValueTrace:
        """Each seat's expected score at each step."""
        return ValueTrace(*map(expected_scores, self.chances))

    def breakdown(self, seat: int) -> ScoreBreakdown:
        game, scores = self.game, self.scores
        start, end = float(scores.expected[0, seat]), float(scores.reached[-1, seat])
        luck = float(scores.luck[:, seat].sum())
        result = 0.0 if seat in game.fault_kinds else score_of(game, game.seats[seat])
        return ScoreBreakdown(start, luck, end - start - luck, result - end if game.faults else 0.0, result)

    def given_up(self, seat: int) -> float:
        """Return the total cost of the seat's own decisions."""
        return sum(decision.estimate.cost for decision in self.decisions if decision.seat == seat)

    def costliest(self) -> list[JudgedDecision]:
        mistakes = (decision for decision in self.decisions if decision.is_a_mistake)
        return sorted(mistakes, key=lambda decision: -decision.estimate.cost)


def review_game(setup: Setup, game: GameRecord, seats: Collection[int]) -> GameReview:
    """Only the decisions of those seats are judged."""
    return GameReview(game, trace_chances(setup, game), judge_decisions(setup, game, seats, REVIEW_EFFORT))


def trace_chances(setup: Setup, game: GameRecord) -> ValueTrace:
    """Return each seat's chance of each place at each step, assuming the best play."""
    return trace_values(
        required_evaluation(setup.game), setup, game.seed, game.codes, best_play_chances, REVIEW_SAMPLES
    )


def judge_decisions(setup: Setup, game: GameRecord, seats: Collection[int], effort: int) -> list[JudgedDecision]:
    """Judge the decisions of those seats. The random moves that replace a bot after its fault are skipped."""
    evaluation, state, found = required_evaluation(setup.game), setup.start(game.seed), []
    stopped = {fault.seat: fault.decision or 0 for fault in game.faults}
    for number, code in enumerate(game.codes):
        move, seat = setup.moves_by_code[code], state.seat
        if seat in seats and number < stopped.get(seat, game.decisions):
            found.append(
                JudgedDecision(
                    number, seat, estimate_move_cost(evaluation, state.view(seat), move, Random(number), effort)
                )
            )
        state.play(move)
    return found
