"""A film as JSON for static/replay.js. What repeats from frame to frame is listed once, and named by its place."""

from collections.abc import Hashable, Sequence
from typing import Any

from arena.engine.board import Board, Row, Tile
from arena.reports.replay import Frame, Replay, result_of
from arena.safe_text import clean

SEATS = ("@0", "@1", "@2", "@3")
"""What a sentence has in place of each name."""


class _Pool(dict[Hashable, int]):
    def place_of(self, value: Hashable) -> int:
        return self.setdefault(value, len(self))


class ReplayJson:
    def __init__(self, film: Replay) -> None:
        self._film = film
        self._texts, self._tiles, self._rows, self._seats = _Pool(), _Pool(), _Pool(), _Pool()

    def as_json(self) -> dict[str, Any]:
        film, names = self._film, list(map(clean, self._film.record.seats))
        frames = list(map(self._frame, film.frames))
        return {
            "names": names,
            "result": result_of(film.record, names),
            "faults": [[fault.seat, fault.kind] for fault in film.record.faults],
            "chances": [[round(100 * chance) for chance in by_seat] for by_seat in film.chances],
            "frames": frames,
            "seats": list(self._seats),
            "rows": list(self._rows),
            "tiles": list(self._tiles),
            "texts": list(self._texts),
        }

    def _text(self, text: object) -> int:
        return self._texts.place_of(clean(text))

    def _frame(self, frame: Frame) -> list[Any]:
        sides = [None, *range(len(frame.boards))]
        events = [self._event(seen) for seen in zip(*map(frame.events, sides), strict=True)]
        boards = list(map(self._board, frame.boards))
        return [frame.to_move, self._text(frame.move), int(frame.begins_a_turn), boards, events]

    def _event(self, seen: Sequence[Any]) -> list[int]:
        """Its emphasis; then how it is told with every hand seen and, if that differs, to each seat."""
        game, told = self._film.game, [self._text(event.to_text(SEATS)) for event in seen]
        emphasis = 1 if seen[0].kind in game.chapters else 2 if seen[0].kind in game.highlights else 0
        return [emphasis, *(told if len(set(told)) > 1 else told[:1])]

    def _board(self, board: Board) -> list[int]:
        seats = (self._seats.place_of(tuple(map(self._row, rows))) for rows in board.seats)
        return [self._text(board.caption), *seats]

    def _row(self, row: Row) -> int:
        words = map(self._text, (row.label, row.badge_label, row.text))
        return self._rows.place_of((*words, *map(self._tile, row.cards)))

    def _tile(self, tile: Tile) -> int:
        if tile.hidden:
            return self._tiles.place_of(None)
        marks = (tile.face, tile.rank, tile.suit, tile.colour, tile.badge, tile.badge_colour)
        return self._tiles.place_of((*map(self._text, marks), int(tile.faded)))
