"""A stored game as a list of frames. `arena replay`, the reader and the site all draw these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.engine.board import Board, Row
from arena.engine.game import Game
from arena.engine.moves import Move
from arena.engine.narration import Emphasis, Narration, Sentence
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.league.stored import StoredLeague
from arena.reports.ending import Ending, build_ending, fault_text
from arena.reports.rounds import RoundsReport, occasion_of, rounds_if_any
from arena.reports.turning_points import ChanceTrace, TurningPoint, move_in_words
from arena.safe_text import clean
from arena.store.records import GameRecord
from arena.store.replay import every_position

Viewpoint = int | None
"""The seat from which a game is watched. None shows each seat as it saw itself."""


class Frame(NamedTuple):
    """The table before a move, or at the end of the game. In its texts, @0 stands for the name of seat 0."""

    decision: int
    """The number of decisions that were made before this frame."""
    to_move: int | None
    move: Move | None
    """The move that was then made. None in the last frame."""
    is_forced: bool
    """Whether that was the only legal move, and so not a decision."""
    boards: list[Board]
    """The table as each seat saw it."""
    narrations: dict[Viewpoint, Narration]
    """What has happened since the previous frame."""
    forfeits: frozenset[int]
    """The seats that have forfeited so far."""

    @property
    def starts_turn(self) -> bool:
        return any(sentence.emphasis is Emphasis.CHAPTER for sentence in self.narrations[None].sentences)

    def rows(self, seat: int, viewpoint: Viewpoint) -> Sequence[Row]:
        return self.boards[seat if viewpoint is None else viewpoint].seats[seat]

    def board(self, viewpoint: Viewpoint) -> Board:
        """Return a board for what is not about one seat, such as the caption."""
        return self.boards[viewpoint or 0]


@dataclass(frozen=True)
class Replay:
    record: GameRecord
    game: Game
    occasion: str
    """The name of its round or night, if it has one."""
    frames: list[Frame]
    ending: Ending
    chances: list[list[float]]
    """For each frame and seat: its chance of winning, with every hand seen. Empty without an evaluation."""
    turning_points: dict[int, TurningPoint]
    """By frame, in order."""

    @property
    def title(self) -> str:
        return clean(f"Game {self.record.id}: {self.game.title}{self.occasion and f', {self.occasion}'}")

    def turn_after(self, frame: int) -> int:
        later = range(frame + 1, len(self.frames))
        return next((number for number in later if self.frames[number].starts_turn), len(self.frames) - 1)

    def turn_before(self, frame: int) -> int:
        return next((number for number in reversed(range(frame)) if self.frames[number].starts_turn), 0)


def build_replay(league: StoredLeague, record: GameRecord, rounds: RoundsReport | None = None) -> Replay:
    """Pass `rounds` to save building them again."""
    setup = league.store.setup(record.game)
    frames, states = [], []
    for frame, state in _frames(setup, record):
        frames.append(frame)
        states.append(state.copy())
    trace = ChanceTrace(setup, record, states, [frame.decision for frame in frames])
    return Replay(
        record=record,
        game=setup.game,
        occasion=occasion_of(league, record, rounds or rounds_if_any(league)),
        frames=frames,
        ending=build_ending(setup.game, record, state),
        chances=trace.chances,
        turning_points=trace.turning_points,
    )


def _frames(setup: Setup, record: GameRecord) -> Iterator[tuple[Frame, State]]:
    """Yield each frame with its state. The state is one object, which is changed in place."""
    events_seen, previous = 0, None
    forfeits: frozenset[int] = frozenset()
    for decision, state, move in every_position(setup, record):
        views = [state.view(seat) for seat in range(state.players)]
        by_seat = [view.events_since(events_seen) for view in views]
        events_seen += len(by_seat[0])
        narrations = _narrations(setup, by_seat, previous)
        is_forced = move is not None and len(state.legal_moves) == 1
        for fault in record.faults:
            is_now = move is None or (fault.decision == decision and not is_forced)
            if is_now and fault.seat not in forfeits:
                forfeits |= {fault.seat}
                sentence = Sentence(fault_text(fault, game_goes_on=move is not None), Emphasis.HIGHLIGHT)
                narrations = {
                    viewpoint: told._replace(sentences=[*told.sentences, sentence])
                    for viewpoint, told in narrations.items()
                }
        to_move, boards = None if move is None else state.to_move, list(map(setup.game.board, views))
        yield (previous := Frame(decision, to_move, move, is_forced, boards, narrations, forfeits)), state


def _narrations(
    setup: Setup, by_seat: Sequence[Sequence[Any]], previous: Frame | None
) -> dict[Viewpoint, Narration]:
    """`by_seat` has the new events, as each seat saw them."""
    seats = range(len(by_seat))
    if previous and previous.move and not by_seat[0]:  # A plugin's game need not announce its moves.
        hidden = Narration([Sentence(f"@{previous.to_move} makes a move.")])
        shown = Narration([Sentence(f"@{previous.to_move} chooses to {move_in_words(setup.game, previous.move)}.")])
        return {None: shown, **{seat: shown if seat == previous.to_move else hidden for seat in seats}}
    versions = zip(*by_seat, strict=True)
    own_versions = tuple(each[each[0].seat if each[0].seat in seats else 0] for each in versions)
    full = setup.game.narrate(own_versions, setup.options)
    narrations: dict[Viewpoint, Narration] = {None: full}
    for seat, events in enumerate(by_seat):
        narrations[seat] = full if events == own_versions else setup.game.narrate(events, setup.options)
    return narrations
