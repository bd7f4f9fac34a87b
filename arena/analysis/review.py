"""Reviews one game with the evaluation: the winning chances, the luck, and the cost of each decision."""

from collections.abc import Collection
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from arena.engine.evaluation import Array, chances_from_strengths, required_evaluation
from arena.engine.luck_analysis import ValueTrace, trace_values
from arena.engine.move_cost import MoveCost, estimate_move_cost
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


class ChanceBreakdown(NamedTuple):
    """How one seat's chance of winning became its result. The first four fields add up to the fifth."""

    start: float
    """The chance before the deal."""
    luck: float
    play: float
    """The change from every seat's moves. It includes the errors of the evaluation."""
    forfeit: float
    result: float
    """Its share of first place."""


@dataclass(frozen=True)
class GameReview:
    game: GameRecord
    chances: ValueTrace
    decisions: list[JudgedDecision]

    def breakdown(self, seat: int) -> ChanceBreakdown:
        game, chances = self.game, self.chances
        start, end = float(chances.expected[0, seat]), float(chances.reached[-1, seat])
        luck = float(chances.luck[:, seat].sum())
        has_won = game.ranks[seat] == 1 and seat not in game.fault_kinds
        result = 1 / game.ranks.count(1) if has_won else 0.0
        return ChanceBreakdown(start, luck, end - start - luck, result - end if game.faults else 0.0, result)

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
    """Return each seat's winning chance at each step, assuming the best play."""
    return trace_values(
        required_evaluation(setup.game), setup, game.seed, game.codes, _best_chances, REVIEW_SAMPLES
    )


def _best_chances(strengths: Array) -> Array:
    return chances_from_strengths(strengths[:, :, 0])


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
