"""Generates the states that could have followed a deal or a move, with different dice and draws."""

from collections.abc import Collection, Iterator, Sequence
from typing import Final

from arena.engine.moves import Move
from arena.engine.setup import Setup
from arena.engine.state import State

DEAL_ALTERNATIVES: Final = 64
"""How many other opening deals the real one is compared with."""
CHOICE_ALTERNATIVES: Final = 54
"""When a seat chooses at random, about this many outcomes are sampled, shared among its legal moves."""


def replay_with_alternatives(
    setup: Setup, key: bytes, codes: Sequence[int], sample_count: int = 0, random_seats: Collection[int] = ()
) -> Iterator[list[State]]:
    """Replay a game from its move codes, and yield a list of states for the deal and for each decision.

    The first state in a list is the one that followed. The rest are equally likely alternatives, and there are none
    if the step involved no chance. If `sample_count` is not 0, only that many are sampled, which is faster.
    The `random_seats` are known to choose uniformly at random, so their choices count as chance too.
    """
    state = setup.start(key)
    count = sample_count or DEAL_ALTERNATIVES
    other_deals = [setup.start(key + b"other deal %d" % number) for number in range(count)]
    yield [state.copy(), *other_deals]
    state._clear_history()
    for number, code in enumerate(codes):
        move, before = setup.game.catalogue.move(code), state.copy()
        other_key = key + b"other luck %d " % number
        state.play(move)
        state._clear_history()
        counter = state._chance_counter()
        if before.seat in random_seats:
            yield [state.copy(), *_outcomes_of_any_move(before, other_key)]
        elif counter is None or counter != before._chance_counter():
            yield [state.copy(), *_outcomes(before, move, other_key, sample_count)]
        else:
            yield [state.copy()]


def _outcomes(state: State, move: Move | None, key: bytes, sample_count: int) -> list[State]:
    alternatives = state._sample_alternatives(key, sample_count) if sample_count else state._alternatives(key)
    for alternative in alternatives:
        alternative.apply(move)
        alternative._play_forced_moves()
    return alternatives


def _outcomes_of_any_move(state: State, key: bytes) -> list[State]:
    moves = state.legal_moves
    per_move = max(CHOICE_ALTERNATIVES // len(moves), 1)
    outcomes = []
    for index, move in enumerate(moves):
        outcomes += _outcomes(state, move, key + b"%d" % index, per_move)
    return outcomes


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
