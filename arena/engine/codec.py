"""Views and moves on their way through the pipe to a Python bot."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from arena.engine.moves import Move
from arena.engine.packing import Reader, Writer
from arena.engine.setup import Setup
from arena.engine.state import legal_code
from arena.engine.view import View


@final
class Sender:
    """Writes one seat's views of one game, in their order. Each event is sent once."""

    def __init__(self) -> None:
        self._last: View | None = None

    def write(self, view: View, writer: Writer) -> None:
        to_move = view._to_move
        writer.byte(0 if to_move is None else to_move + 1)
        if to_move is None:
            writer.several(list(view._ranks or ()))
        writer.numbers(view._legal)
        view._write(writer, self._last)
        self._last = view


@final
class Receiver:
    """Reads what a Sender wrote. That may hold a pickle, so it is for the way from referee to bot alone."""

    def __init__(self, setup: Setup, seat: int) -> None:
        self._setup = setup
        self._seat = seat
        self._last: View | None = None

    def read(self, reader: Reader) -> View:
        mover = reader.byte()
        to_move = int(mover - 1) if mover else None
        ranks = None if mover else tuple(reader.several(self._setup.players))
        view: View = self._setup.view_class(self._setup, self._seat, to_move, ranks, reader.numbers())
        view._read(reader, self._last)
        self._last = view
        return view


def code_of(view: View, move: object) -> i64:
    """Of a move or its text. Raises IllegalMove unless the view allows it."""
    return legal_code(view._setup, view._legal, move)


def move_of(view: View, code: i64) -> Move | None:
    """None unless the view allows it."""
    return view._setup.moves_by_code[code] if view._legal.has(code) else None


def legal_move(view: View, move: object) -> Move:
    """The move that a bot means. Raises IllegalMove unless the view allows it."""
    meant: Move = view._setup.moves_by_code[code_of(view, move)]
    return meant
