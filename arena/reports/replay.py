"""A stored game as frames of plain data, which the reader and the site both draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.engine.board import Board, Row
from arena.engine.evaluation import evaluation_of
from arena.engine.game import Game
from arena.engine.state import State
from arena.safe_text import clean
from arena.store.reader import Store
from arena.store.records import GameRecord
from arena.store.replay import positions

STATES_AT_ONCE = 200

Side = int | None
"""The seat from which a game is watched. None shows each seat as it saw itself."""


class Frame(NamedTuple):
    """The table before a decision, or as the game was left."""

    to_move: int | None
    move: str
    """The one that it then made. Empty in the last frame."""
    boards: list[Board]
    """As each seat saw it."""
    news: list[tuple[Any, ...]]
    """The events since the frame before, each as every seat saw it."""
    begins_a_turn: bool

    def rows(self, seat: int, side: Side) -> Sequence[Row]:
        return self.boards[seat if side is None else side].seats[seat]

    def caption(self, side: Side) -> str:
        return self.boards[side or 0].caption

    def events(self, side: Side) -> list[Any]:
        return [seen[_whose(seen) if side is None else side] for seen in self.news]


def _whose(seen: tuple[Any, ...]) -> int:
    return int(seen[0].seat) if seen[0].seat in range(len(seen)) else 0


@dataclass(frozen=True)
class Replay:
    record: GameRecord
    game: Game
    frames: list[Frame]
    chances: list[list[float]]
    """For each frame and seat: its chance of winning, with every hand seen. Empty without an evaluation."""

    def turn_after(self, frame: int) -> int:
        later = range(frame + 1, len(self.frames))
        return next((number for number in later if self.frames[number].begins_a_turn), len(self.frames) - 1)

    def turn_before(self, frame: int) -> int:
        return next((number for number in reversed(range(frame)) if self.frames[number].begins_a_turn), 0)


def build_replay(store: Store, record: GameRecord) -> Replay:
    game = store.setup(record.game).game
    moves = [*(game.catalogue.texts.get(code, "") for code in record.codes), ""]
    frames, chances, told = [], _Chances(game), 0
    for state, move in zip(positions(store, record), moves, strict=True):
        views = [state.view(seat) for seat in range(state.players)]
        news = list(zip(*(view.events_since(told) for view in views), strict=True))
        told += len(news)
        begins_a_turn = any(seen[0].kind in game.chapters for seen in news)
        frames.append(Frame(state.to_move, move, list(map(game.board, views)), news, begins_a_turn))
        chances.add(state)
    by_frame = chances.of_all()
    if by_frame and record.faults:  # The state is not over, but the game is.
        by_frame[-1] = _shares_of_first_place(record)
    return Replay(record, game, frames, by_frame)


def _shares_of_first_place(record: GameRecord) -> list[float]:
    firsts = [rank == 1 and seat not in record.fault_kinds for seat, rank in enumerate(record.ranks)]
    return [is_first / max(sum(firsts), 1) for is_first in firsts]


class _Chances:
    def __init__(self, game: Game) -> None:
        self._evaluation = evaluation_of(game)
        self._waiting: list[State] = []
        self._known: list[list[float]] = []

    def add(self, state: State) -> None:
        if self._evaluation:
            self._waiting.append(state.copy())
        if len(self._waiting) == STATES_AT_ONCE:
            self.of_all()

    def of_all(self) -> list[list[float]]:
        if self._evaluation and self._waiting:
            self._known += self._evaluation.chances(self._waiting).tolist()
            self._waiting = []
        return self._known


def result_of(record: GameRecord, names: Sequence[str]) -> str:
    places = ", ".join(f"{rank}. {name}" for rank, name in sorted(zip(record.ranks, names, strict=True)))
    shared = f"The game is {clean(record.ending)}. " if record.ending not in ("won", "forfeit") else ""
    return f"{shared}Result: {'every seat loses' if len(record.faults) == len(names) else places}"
