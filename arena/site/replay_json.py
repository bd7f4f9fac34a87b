"""Converts a replay to JSON for static/replay.js. A value that repeats is listed once, and referred to by index."""

from collections.abc import Hashable, Sequence
from typing import Any

from arena.engine.board import Board, Row, Tile
from arena.reports.replay import Frame, Replay, result_text
from arena.safe_text import clean

SEAT_PLACEHOLDERS = ("@0", "@1", "@2", "@3")
"""These stand for the bots' names in the text of an event."""


class _ValueIndex(dict[Hashable, int]):
    def index_of(self, value: Hashable) -> int:
        return self.setdefault(value, len(self))


class ReplayJson:
    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._texts, self._tiles = _ValueIndex(), _ValueIndex()
        self._rows, self._seats = _ValueIndex(), _ValueIndex()

    def as_json(self) -> dict[str, Any]:
        replay, names = self._replay, list(map(clean, self._replay.record.seats))
        frames = list(map(self._frame, replay.frames))
        return {
            "names": names,
            "result": result_text(replay.record, names),
            "faults": [[fault.seat, fault.kind] for fault in replay.record.faults],
            "chances": [[round(100 * chance) for chance in by_seat] for by_seat in replay.chances],
            "frames": frames,
            "seats": list(self._seats),
            "rows": list(self._rows),
            "tiles": list(self._tiles),
            "texts": list(self._texts),
        }

    def _text(self, text: object) -> int:
        return self._texts.index_of(clean(text))

    def _frame(self, frame: Frame) -> list[Any]:
        viewpoints = [None, *range(len(frame.boards))]
        events = [self._event(versions) for versions in zip(*map(frame.events, viewpoints), strict=True)]
        boards = list(map(self._board, frame.boards))
        return [frame.to_move, self._text(frame.move), int(frame.starts_turn), boards, events]

    def _event(self, versions: Sequence[Any]) -> list[int]:
        """Return the event's emphasis, then its full text and, if they differ, its text for each seat."""
        game, texts = self._replay.game, [self._text(event.to_text(SEAT_PLACEHOLDERS)) for event in versions]
        emphasis = 1 if versions[0].kind in game.chapters else 2 if versions[0].kind in game.highlights else 0
        return [emphasis, *(texts if len(set(texts)) > 1 else texts[:1])]

    def _board(self, board: Board) -> list[int]:
        seats = (self._seats.index_of(tuple(map(self._row, rows))) for rows in board.seats)
        return [self._text(board.caption), *seats]

    def _row(self, row: Row) -> int:
        words = map(self._text, (row.label, row.badge_label, row.text))
        return self._rows.index_of((*words, *map(self._tile, row.cards)))

    def _tile(self, tile: Tile) -> int:
        if tile.hidden:
            return self._tiles.index_of(None)
        marks = (tile.face, tile.rank, tile.suit, tile.colour, tile.badge, tile.badge_colour)
        return self._tiles.index_of((*map(self._text, marks), int(tile.faded)))
