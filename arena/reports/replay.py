"""A stored game as a list of frames. `arena replay`, the reader and the site all draw these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.engine.board import Board, Row
from arena.engine.evaluation import Evaluation, evaluation_of
from arena.engine.game import Game
from arena.engine.state import State
from arena.safe_text import clean
from arena.store.reader import Store
from arena.store.records import GameRecord
from arena.store.replay import positions

STATES_PER_BATCH = 200

Viewpoint = int | None
"""The seat from which a game is watched. None shows each seat as it saw itself."""


class Frame(NamedTuple):
    """The table before a decision, or at the end of the game."""

    to_move: int | None
    move: str
    """The move that was then made. Empty in the last frame."""
    boards: list[Board]
    """The table as each seat saw it."""
    new_events: list[tuple[Any, ...]]
    """The events since the previous frame. Each has one version for each seat."""
    starts_turn: bool

    def rows(self, seat: int, viewpoint: Viewpoint) -> Sequence[Row]:
        return self.boards[seat if viewpoint is None else viewpoint].seats[seat]

    def caption(self, viewpoint: Viewpoint) -> str:
        return self.boards[viewpoint or 0].caption

    def events(self, viewpoint: Viewpoint) -> list[Any]:
        return [
            versions[_acting_seat(versions) if viewpoint is None else viewpoint] for versions in self.new_events
        ]


def _acting_seat(versions: tuple[Any, ...]) -> int:
    return int(versions[0].seat) if versions[0].seat in range(len(versions)) else 0


@dataclass(frozen=True)
class Replay:
    record: GameRecord
    game: Game
    frames: list[Frame]
    chances: list[list[float]]
    """For each frame and seat: its chance of winning, with every hand seen. Empty without an evaluation."""

    def turn_after(self, frame: int) -> int:
        later = range(frame + 1, len(self.frames))
        return next((number for number in later if self.frames[number].starts_turn), len(self.frames) - 1)

    def turn_before(self, frame: int) -> int:
        return next((number for number in reversed(range(frame)) if self.frames[number].starts_turn), 0)


def build_replay(store: Store, record: GameRecord, with_chances: bool = True) -> Replay:
    game = store.setup(record.game).game
    moves = [*(game.catalogue.texts.get(code, "") for code in record.codes), ""]
    frames, chances, events_seen = [], _WinningChances(evaluation_of(game) if with_chances else None), 0
    for state, move in zip(positions(store, record), moves, strict=True):
        views = [state.view(seat) for seat in range(state.players)]
        events = list(zip(*(view.events_since(events_seen) for view in views), strict=True))
        events_seen += len(events)
        starts_turn = any(versions[0].kind in game.chapters for versions in events)
        frames.append(Frame(state.to_move, move, list(map(game.board, views)), events, starts_turn))
        chances.add(state)
    by_frame = chances.evaluate()
    if by_frame and record.faults:  # The state is not over, but the game is.
        by_frame[-1] = _shares_of_first_place(record)
    return Replay(record, game, frames, by_frame)


def _shares_of_first_place(record: GameRecord) -> list[float]:
    firsts = [rank == 1 and seat not in record.fault_kinds for seat, rank in enumerate(record.ranks)]
    return [is_first / max(sum(firsts), 1) for is_first in firsts]


class _WinningChances:
    """Evaluates states in batches, which is much quicker than one at a time."""

    def __init__(self, evaluation: Evaluation | None) -> None:
        self._evaluation = evaluation
        self._waiting: list[State] = []
        self._known: list[list[float]] = []

    def add(self, state: State) -> None:
        if self._evaluation:
            self._waiting.append(state.copy())
        if len(self._waiting) == STATES_PER_BATCH:
            self.evaluate()

    def evaluate(self) -> list[list[float]]:
        if self._evaluation and self._waiting:
            self._known += self._evaluation.chances(self._waiting).tolist()
            self._waiting = []
        return self._known


def result_text(record: GameRecord, names: Sequence[str]) -> str:
    places = ", ".join(f"{rank}. {name}" for rank, name in sorted(zip(record.ranks, names, strict=True)))
    ending = f"The game is {clean(record.ending)}. " if record.ending not in ("won", "forfeit") else ""
    return f"{ending}Result: {'every seat loses' if len(record.faults) == len(names) else places}"
