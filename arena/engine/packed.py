"""The state and the view of a game that is tuned for speed.

Its events are integers, and its table has its own way into bytes, where a plain game's are pickled.
"""

from __future__ import annotations

from typing import Any, Final, TypeVar

from mypy_extensions import i64

from arena.engine.history import NO_HISTORY, History
from arena.engine.luck import Luck
from arena.engine.numbers import NO_NUMBERS, Numbers, no_numbers
from arena.engine.packing import Reader, Writer
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.engine.view import View

Frozen = TypeVar("Frozen")
_new_object: Final[Any] = object.__new__


class PackedState(State):
    """A subclass keeps all that changes in `self.table`, and sets `self.history` in `start`."""

    def __init__(self, setup: Setup, luck: Luck) -> None:
        super().__init__(setup, luck)
        self.history = NO_HISTORY
        self.unseen: list[tuple[int, int]] | None = None
        """For a witness: the draws and dice that are in no history, each after the number of earlier events."""

    def record_unseen(self, event: i64) -> None:
        if self.unseen is not None:
            self.unseen.append((self.history.size(), event))

    def _admit_a_witness(self) -> None:
        self.unseen = []

    def _witnessed(self, start: int) -> list[Any]:
        view: Any = self.view(0)
        unseen, events = self.unseen or [], []
        for index in range(start, self.history.size() + 1):
            while unseen and unseen[0][0] == index:
                events.append(unseen.pop(0)[1])
            if index < self.history.size():
                events.append(self.history.at(index))
        return [view._event(event) for event in events]

    def take_table_of(self, original: Any) -> None:
        """Sets `self.table` to a copy of another state's."""
        raise NotImplementedError

    def _twin(self, luck: Luck) -> State:
        twin: PackedState = self._setup.state_class(self._setup, luck)
        twin.history = self.history.copy()
        twin.take_table_of(self)
        return twin

    def _bare_twin(self, luck: Luck) -> State:
        twin: PackedState = self._setup.state_class(self._setup, luck)
        twin.seat = self.seat
        twin.take_table_of(self)
        twin._forget()
        return twin

    def _forget(self) -> None:
        self.history = History(no_numbers(), has_secrets=True)

    def _chance_so_far(self) -> int | None:
        return self.luck.bytes_used()

    def _own_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("history", "table")}

    def _view(self, seat: int, legal: Numbers) -> View:
        view: PackedView = self._setup.view_class(self._setup, seat, self.to_move, self.ranks, legal)
        view._seen = self.seen_by(seat)
        view._take_events(self.history.seen_by(seat))
        return view

    def _recall(self, view: View) -> None:
        assert isinstance(view, PackedView)
        self.history = History(view._events.part(0, view._length), has_secrets=True)


class PackedView(View):
    """One that came through a pipe unpacks its table when a field is first read."""

    __slots__ = ("_built", "_events", "_length", "_packed", "_seen")

    def __init__(
        self, setup: Setup, seat: i64, to_move: int | None, ranks: tuple[int, ...] | None, legal: Numbers
    ) -> None:
        super().__init__(setup, seat, to_move, ranks, legal)
        self._seen: Any = None
        self._packed = b""
        self._built: tuple[Any, ...] = ()
        """What each seat has, as the game's view gives it, once that has been read."""
        self._events = NO_NUMBERS
        self._length: i64 = 0

    def _take_events(self, events: Numbers) -> None:
        """A seat's views share one list, which only grows."""
        self._events = events
        self._length = events.size

    def events_since(self, start: int) -> tuple[Any, ...]:
        first = start if start >= 0 else max(self._length + start, 0)
        return tuple([self._event(self._events.at(index)) for index in range(first, self._length)])

    def _table(self) -> Any:
        if self._seen is None:
            self._seen = self._read_table(Reader(self._packed))
        return self._seen

    def _write(self, writer: Writer, earlier: View | None) -> None:
        told = earlier._length if isinstance(earlier, PackedView) else 0
        writer.number(self._length - told)
        for index in range(told, self._length):
            writer.number(self._events.at(index))
        self._write_table(writer)

    def _read(self, reader: Reader, earlier: View | None) -> None:
        events = earlier._events if isinstance(earlier, PackedView) else no_numbers()
        for _ in range(reader.number()):
            events.add(reader.number())
        self._take_events(events)
        self._packed = reader.rest()

    def _fingerprint(self) -> bytes:
        """Equal tables pack alike."""
        if not self._packed:
            writer = Writer()
            self._write_table(writer)
            self._packed = writer.value()
        return self._packed

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, PackedView)
            and (self._seat, self._to_move) == (other._seat, other._to_move)
            and self._length == other._length
            and self._fingerprint() == other._fingerprint()
            and self._events.starts_like(other._events, self._length)
            and self._setup == other._setup
        )

    def __hash__(self) -> int:
        return hash(self._fingerprint()) ^ int(self._length)

    def __reduce__(self) -> tuple[Any, ...]:
        writer = Writer()
        self._write(writer, None)
        return _unpickled, (self._setup, self._seat, self._to_move, self._ranks, self._legal, writer.value())

    # Each game fills in the rest.

    def _event(self, packed: int) -> Any:
        raise NotImplementedError

    def _write_table(self, writer: Writer) -> None:
        raise NotImplementedError

    def _read_table(self, reader: Reader) -> Any:
        raise NotImplementedError


def _unpickled(
    setup: Setup, seat: int, to_move: int | None, ranks: tuple[int, ...] | None, legal: Numbers, data: bytes
) -> View:
    view: View = setup.view_class(setup, seat, to_move, ranks, legal)
    view._read(Reader(data), None)
    return view


def blank(kind: type[Frozen]) -> tuple[Frozen, dict[str, Any]]:
    """A frozen dataclass, and the dict to put its fields in. That is several times quicker than its `__init__`."""
    made: Frozen = _new_object(kind)
    return made, made.__dict__


def survival_scores(fallen: list[int], players: int) -> list[int]:
    """The later a seat fell the better, and all that still stand are level."""
    scores = [players] * players
    for order, seat in enumerate(fallen):
        scores[seat] = order
    return scores
