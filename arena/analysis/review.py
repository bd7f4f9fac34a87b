"""One game by the evaluation: how the chances went, how much was luck, and what each decision cost."""

from collections.abc import Collection
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from arena.engine import lookahead
from arena.engine.evaluation import chances_from_strengths, required_evaluation
from arena.engine.luck_analysis import ValueTrace, trace_values
from arena.engine.move_cost import MoveCost, estimate_move_cost
from arena.engine.setup import Setup
from arena.store.records import GameRecord

CARE = 6


class Decision(NamedTuple):
    number: int
    seat: int
    judgement: MoveCost

    @property
    def is_a_mistake(self) -> bool:
        """Beyond the noise of the sampling."""
        return self.judgement.cost > max(2 * self.judgement.error, 0.0005)


class Account(NamedTuple):
    """One seat's chance of winning. The first four add up to the result."""

    start: float
    """Before the deal."""
    luck: float
    play: float
    """By every seat, and with whatever the evaluation gets wrong."""
    forfeit: float
    result: float
    """Its share of first place."""


@dataclass(frozen=True)
class GameReview:
    game: GameRecord
    chances: ValueTrace
    """By seat."""
    decisions: list[Decision]

    def account(self, seat: int) -> Account:
        game, chances = self.game, self.chances
        start, end = float(chances.expected[0, seat]), float(chances.reached[-1, seat])
        luck = float(chances.luck[:, seat].sum())
        has_won = game.ranks[seat] == 1 and seat not in game.fault_kinds
        result = 1 / game.ranks.count(1) if has_won else 0.0
        return Account(start, luck, end - start - luck, result - end if game.faults else 0.0, result)

    def given_up(self, seat: int) -> float:
        return sum(decision.judgement.cost for decision in self.decisions if decision.seat == seat)

    def costliest(self) -> list[Decision]:
        mistakes = (decision for decision in self.decisions if decision.is_a_mistake)
        return sorted(mistakes, key=lambda decision: -decision.judgement.cost)


def review(setup: Setup, game: GameRecord, seats: Collection[int]) -> GameReview:
    """Only the decisions of those seats are judged."""
    return GameReview(game, chances_in(setup, game), decisions_in(setup, game, seats, CARE))


def chances_in(setup: Setup, game: GameRecord) -> ValueTrace:
    """By seat, if all were to play their best."""
    evaluation, steps = (
        required_evaluation(setup.game),
        lookahead.replay_with_alternatives(setup, game.seed, game.codes),
    )
    return trace_values(evaluation, steps, lambda strengths: chances_from_strengths(strengths[:, :, 0]))


def decisions_in(setup: Setup, game: GameRecord, seats: Collection[int], effort: int) -> list[Decision]:
    """Without the random moves that stood in for a bot after its fault."""
    evaluation, state, found = required_evaluation(setup.game), setup.start(game.seed), []
    stopped = {fault.seat: fault.decision or 0 for fault in game.faults}
    for number, code in enumerate(game.codes):
        move, seat = setup.moves_by_code[code], state.seat
        if seat in seats and number < stopped.get(seat, game.decisions):
            found.append(
                Decision(
                    number, seat, estimate_move_cost(evaluation, state.view(seat), move, Random(number), effort)
                )
            )
        state.play(move)
    return found
