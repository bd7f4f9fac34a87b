"""The states that could have followed a deal or a move, had the luck been other."""

from collections.abc import Iterator, Sequence
from typing import Final

from arena.engine.moves import IllegalMove, Move
from arena.engine.setup import Setup
from arena.engine.state import State

OTHER_DEALS: Final = 64


def steps(setup: Setup, key: bytes, codes: Sequence[int], few: int = 0) -> Iterator[list[State]]:
    """For the deal, and then for each decision: the state that followed, and then those that could have.

    These are as likely as each other. There are none where chance had no part. Training asks for only a `few`.
    """
    state = setup.start(key)
    yield [state.copy(), *[setup.start(key + b"other deal %d" % number) for number in range(few or OTHER_DEALS)]]
    state._forget()
    for number, code in enumerate(codes):
        move, before = setup.game.catalogue.move(code), state.copy()
        if move is None:
            raise IllegalMove(f"no move has the code {code}")
        state.play(move)
        state._forget()
        so_far = state._chance_so_far()
        is_certain = so_far is not None and so_far == before._chance_so_far()
        yield [
            state.copy(),
            *([] if is_certain else _outcomes(before, move, key + b"other luck %d " % number, few)),
        ]


def _outcomes(state: State, move: Move, key: bytes, few: int) -> list[State]:
    futures = state._some_futures(key, few) if few else state._futures(key)
    for future in futures:
        future.apply(move)
        future._settle()
    return futures


def after_each(samples: list[State], moves: Sequence[Move]) -> list[State]:
    """By move, and then by sample. The moves meet the same cards and the same luck."""
    reached = []
    for move in moves:
        for sample in samples:
            state = sample.copy()
            state.play(move)
            reached.append(state)
    return reached
