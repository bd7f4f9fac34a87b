"""`champion`: tries every move on samples of the hidden cards and the dice, and asks the evaluation who is ahead.

All the moves meet the same samples, and the worse half is dropped stage by stage. The setting `effort` is about
how many states it looks at for one decision.
"""

from math import ceil, log2

import numpy as np

from arena import Bot, Move, State, View, winning_chances

EFFORT = 800  # At two seats.
STATES_A_SECOND = 2000  # Few enough for rules that are not compiled.
EVERY_ROLL = 36


class Champion(Bot):
    def start(self, view: View) -> None:
        usual = min(EFFORT, STATES_A_SECOND * self.limits.move_seconds) * 2 / view.players
        self.effort = float(self.settings.get("effort", usual))

    def choose(self, view: View) -> Move:
        moves = list(view.legal_moves)
        self.rng.shuffle(moves)  # So that a tie favours no seat.
        stages, totals = ceil(log2(len(moves))), np.zeros(len(moves))
        for _ in range(stages):
            time_before = self.time_left()
            samples = view.sample_states(self.rng, in_whole_rolls(self.effort / (stages * len(moves))))
            reached = [after(sample, move) for move in moves for sample in samples]
            totals += winning_chances(reached)[:, view.seat].reshape(len(moves), -1).sum(axis=1)
            kept = np.argsort(-totals, kind="stable")[: ceil(len(moves) / 2)]
            moves, totals = [moves[index] for index in kept], totals[kept]
            if self.time_left() < time_before * 2 / 3:  # Another stage might not fit.
                break
        return moves[0]


def in_whole_rolls(samples: float) -> int:
    """Each 36 samples have every roll of two dice once, which leaves no noise from the next battle."""
    return round(samples / EVERY_ROLL) * EVERY_ROLL or max(round(samples), 1)


def after(sample: State, move: Move) -> State:
    state = sample.copy()
    state.play(move)
    return state
