"""Generates the states that could have followed a deal or a move, with different dice and draws."""

from collections.abc import Collection, Sequence
from typing import Final, final

from mypy_extensions import i64

from arena.engine.luck import Luck, Strata, new_luck
from arena.engine.moves import Move
from arena.engine.setup import Setup
from arena.engine.state import State

CRITICAL_FACTOR: Final = 4
"""A move that can suddenly end the game gets this many times as many samples."""


@final
class Step:
    """The deal, or one decision, of a played game."""

    def __init__(self, before: State | None, move: Move | None, after: State) -> None:
        self.before: Final = before
        """None for the deal."""
        self.move: Final = move
        """None for the deal, and for a move that was chosen uniformly at random."""
        self.after: Final = after
        counter = after._chance_counter()
        self.has_chance: Final = (
            before is None or move is None or counter is None or counter != before._chance_counter()
        )


def replay_steps(setup: Setup, key: bytes, codes: Sequence[int], random_seats: Collection[int] = ()) -> list[Step]:
    """Replay a game from its move codes. The `random_seats` are known to choose uniformly at random."""
    state = setup.start(key)
    state._clear_history()
    steps = [Step(None, None, state)]
    for code in codes:
        before, move = state, setup.game.catalogue.move(code)
        state = before.copy()
        state.play(move)
        state._clear_history()
        steps.append(Step(before, None if before.seat in random_seats else move, state))
    return steps


@final
class OutcomeSampler:
    """Samples what could have followed the steps of one game, with luck that is independent of the game's own."""

    def __init__(self, setup: Setup, key: bytes) -> None:
        self._setup: Final = setup
        self._source: Final = new_luck(key + b"other luck", 1)

    def sample(self, step: Step, count: i64) -> tuple[list[State], list[int]]:
        """Return the states that about `count` samples reach, and a weight for each."""
        states: list[State] = []
        weights: list[int] = []
        moves = (step.move,) if step.before is None or step.move is not None else step.before.legal_moves
        for move in moves:
            self._sample_move(step, move, (count + len(moves) - 1) // len(moves), states, weights)
        return states, weights

    def _sample_move(
        self, step: Step, move: Move | None, count: i64, states: list[State], weights: list[int]
    ) -> None:
        """Append the outcomes of one move to `states` and `weights`."""
        streams, first = self._setup.streams, len(states)
        luck = new_luck(b"", streams)
        start = None if step.before is None else step.before._bare_clone(luck)
        if start is not None:
            start._sort_unseen()
        # This sample only decides how many others are needed. Using it in the mean as well would bias the mean.
        luck.strata = strata = Strata(self._source, streams, 1)
        trial = self._outcome(start, move, luck)
        if not strata.is_used():
            states.append(trial)
            weights.append(count * CRITICAL_FACTOR)
            return
        samples, weight = (count * CRITICAL_FACTOR, 1) if trial._was_critical() else (count, CRITICAL_FACTOR)
        luck.strata = strata = Strata(self._source, streams, samples)
        for sample in range(samples):
            strata.begin_sample(sample)
            state = self._outcome(start, move, luck)
            index = _index_of_same(state, states, first)
            if index < 0:
                states.append(state)
                weights.append(weight)
            else:
                weights[index] += weight

    def _outcome(self, start: State | None, move: Move | None, luck: Luck) -> State:
        if start is None:
            state: State = self._setup.state_class(self._setup, luck)
            state.start()
        else:
            state = start._bare_clone(luck)
            state.shuffle_unseen()
            state.apply(move)
        state._play_forced_moves()
        return state


def _index_of_same(state: State, states: list[State], first: i64) -> i64:
    for index in range(first, len(states)):
        if state._is_same_outcome(states[index]):
            return index
    return -1


def play_each_move(samples: list[State], moves: Sequence[Move]) -> list[State]:
    """Play each move on a copy of each sample. Return the states ordered by move, and then by sample.

    All the moves are played with the same cards and the same dice, so their results can be compared.
    """
    reached = []
    for move in moves:
        for sample in samples:
            state = sample.copy()
            state.play(move)
            reached.append(state)
    return reached
