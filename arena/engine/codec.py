"""Converts views to bytes and moves to integer codes, for the pipe between the referee and a Python bot."""

from typing import final

from mypy_extensions import i64

from arena.engine.moves import Move
from arena.engine.packing import BinaryReader, BinaryWriter
from arena.engine.setup import Setup
from arena.engine.state import legal_code
from arena.engine.view import View


@final
class ViewEncoder:
    """Encodes one seat's views of one game, in order. Each view includes only the events since the previous one."""

    def __init__(self) -> None:
        self._last: View | None = None

    def write(self, view: View, writer: BinaryWriter) -> None:
        to_move = view._to_move
        writer.byte(0 if to_move is None else to_move + 1)
        if to_move is None:
            writer.byte_list(list(view._ranks or ()))
        writer.number_list(view._legal)
        view._write(writer, self._last)
        self._last = view


@final
class ViewDecoder:
    """Decodes one seat's views of one game, in order.

    The data may contain a pickle, so use this only in a bot's process, and never on data that a bot sent.
    """

    def __init__(self, setup: Setup, seat: int) -> None:
        self._setup = setup
        self._seat = seat
        self._last: View | None = None

    def read(self, reader: BinaryReader) -> View:
        mover = reader.byte()
        to_move = int(mover - 1) if mover else None
        ranks = None if mover else tuple(reader.byte_list(self._setup.players))
        view: View = self._setup.view_class(self._setup, self._seat, to_move, ranks, reader.number_list())
        view._read(reader, self._last)
        self._last = view
        return view


def legal_move_code(view: View, move: object) -> i64:
    """Return the code of a move or of a move's text. Raise IllegalMove if the move is not legal in the view."""
    return legal_code(view._setup, view._legal, move)


def legal_move_by_code(view: View, code: i64) -> Move | None:
    """Return the move with this code, or None if the move is not legal in the view."""
    return view._setup.moves_by_code[code] if view._legal.has(code) else None


def legal_move(view: View, move: object) -> Move:
    """Return the Move for a bot's reply, which is a move or its text. Raise IllegalMove if it is not legal."""
    resolved: Move = view._setup.moves_by_code[legal_move_code(view, move)]
    return resolved
