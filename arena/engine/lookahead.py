"""The states that could have followed a deal or a move, had the luck been other."""

from collections.abc import Collection, Iterator, Sequence
from typing import Final

from arena.engine.moves import Move
from arena.engine.setup import Setup
from arena.engine.state import State

OTHER_DEALS: Final = 64
OF_ANY_MOVE: Final = 54


def steps(
    setup: Setup, key: bytes, codes: Sequence[int], few: int = 0, at_random: Collection[int] = ()
) -> Iterator[list[State]]:
    """For the deal, and then for each decision: the state that followed, and then those that could have.

    These are as likely as each other. There are none where chance had no part. Training asks for only a `few`.
    The seats `at_random` are known to choose uniformly, so their choices are chance too.
    """
    state = setup.start(key)
    yield [state.copy(), *[setup.start(key + b"other deal %d" % number) for number in range(few or OTHER_DEALS)]]
    state._forget()
    for number, code in enumerate(codes):
        move, before, other_key = setup.game.catalogue.move(code), state.copy(), key + b"other luck %d " % number
        state.play(move)
        state._forget()
        so_far = state._chance_so_far()
        if before.seat in at_random:
            yield [state.copy(), *_outcomes_of_any_move(before, other_key)]
        elif so_far is None or so_far != before._chance_so_far():
            yield [state.copy(), *_outcomes(before, move, other_key, few)]
        else:
            yield [state.copy()]


def _outcomes(state: State, move: Move | None, key: bytes, few: int) -> list[State]:
    futures = state._some_futures(key, few) if few else state._futures(key)
    for future in futures:
        future.apply(move)
        future._settle()
    return futures


def _outcomes_of_any_move(state: State, key: bytes) -> list[State]:
    moves = state.legal_moves
    each = max(OF_ANY_MOVE // len(moves), 1)
    return [
        future for index, move in enumerate(moves) for future in _outcomes(state, move, key + b"%d" % index, each)
    ]


def after_each(samples: list[State], moves: Sequence[Move]) -> list[State]:
    """By move, and then by sample. The moves meet the same cards and the same luck."""
    reached = []
    for move in moves:
        for sample in samples:
            state = sample.copy()
            state.play(move)
            reached.append(state)
    return reached
