"""The `champion` bot, which tries every move on samples of the hidden cards and dice, and evaluates the results.

It plays for the best expected place, since a league rates the whole finishing order.
All the moves are played on the same samples, and each stage drops the worse half of them (sequential halving). The
setting `effort` is the approximate number of states to evaluate for one decision.
"""

from math import ceil, log2

import numpy as np

from arena import Bot, Move, State, View, expected_ranks

DEFAULT_EFFORT = 800  # With two players.
STATES_PER_SECOND = 2000  # Low enough for rules that are not compiled.
TWO_DICE_ROLLS = 36


class Champion(Bot):
    def start(self, view: View) -> None:
        default = min(DEFAULT_EFFORT, STATES_PER_SECOND * self.limits.move_seconds) * 2 / view.players
        self.effort = float(self.settings.get("effort", default))

    def choose(self, view: View) -> Move:
        moves = list(view.legal_moves)
        self.rng.shuffle(moves)  # This stops ties from favouring one target seat.
        stages, totals = ceil(log2(len(moves))), np.zeros(len(moves))
        for _ in range(stages):
            time_before = self.time_left()
            samples = view.sample_states(self.rng, round_sample_count(self.effort / (stages * len(moves))))
            reached = [state_after(sample, move) for move in moves for sample in samples]
            totals += expected_ranks(reached)[:, view.seat].reshape(len(moves), -1).sum(axis=1)
            kept = np.argsort(totals, kind="stable")[: ceil(len(moves) / 2)]
            moves, totals = [moves[index] for index in kept], totals[kept]
            if self.time_left() < time_before * 2 / 3:  # There may not be time for another stage.
                break
        return moves[0]


def round_sample_count(samples: float) -> int:
    """Round to a multiple of 36 if possible. 36 samples cover every roll of two dice, which removes dice noise."""
    return round(samples / TWO_DICE_ROLLS) * TWO_DICE_ROLLS or max(round(samples), 1)


def state_after(sample: State, move: Move) -> State:
    state = sample.copy()
    state.play(move)
    return state
