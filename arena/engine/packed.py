"""The base classes of the built-in games' states and views, which are optimised for speed.

Events are packed into integers, and each game writes its own table as bytes. A plugin game pickles both instead.
"""

from typing import Any, Final, TypeVar

from mypy_extensions import i64

from arena.engine.history import DISCARDED_HISTORY, EMPTY_HISTORY, History
from arena.engine.luck import Luck
from arena.engine.numbers import EMPTY_INT_LIST, IntList, empty_int_list
from arena.engine.packing import BinaryReader, BinaryWriter
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.engine.view import View

CAPPED_FIGURE: Final = "capped"
"""The figure that is 1 if a game reached its maximum length, under the house rule that ranks the survivors."""

Frozen = TypeVar("Frozen")
_new_object: Final[Any] = object.__new__


class PackedState(State):
    """A State with packed events. A subclass keeps its mutable data in `table`, and sets `history` in `start`."""

    def __init__(self, setup: Setup, luck: Luck) -> None:
        super().__init__(setup, luck)
        self.history = EMPTY_HISTORY
        self.extra_events: list[tuple[int, int]] | None = None
        """Events that no seat sees, each with its position in `history`. They are kept only for `arena export`."""

    def record_extra_event(self, event: i64) -> None:
        if self.extra_events is not None:
            self.extra_events.append((self.history.size(), event))

    def _start_full_log(self) -> None:
        self.extra_events = []

    def _full_log_since(self, start: int) -> list[Any]:
        view: Any = self.view(0)
        extra_events, events = self.extra_events or [], []
        for index in range(start, self.history.size() + 1):
            while extra_events and extra_events[0][0] == index:
                events.append(extra_events.pop(0)[1])
            if index < self.history.size():
                events.append(self.history.at(index))
        return [view._unpack_event(event) for event in events]

    def copy_table_from(self, original: Any) -> None:
        """Set `self.table` to a copy of another state's table."""
        raise NotImplementedError

    def _clone(self, luck: Luck) -> State:
        clone: PackedState = self._setup.state_class(self._setup, luck)
        clone.history = self.history.copy()
        clone.copy_table_from(self)
        return clone

    def _bare_clone(self, luck: Luck) -> State:
        clone: PackedState = self._setup.state_class(self._setup, luck)
        clone.seat = self.seat
        clone.copy_table_from(self)
        clone.history = DISCARDED_HISTORY
        return clone

    def _clear_history(self) -> None:
        self.history = History(empty_int_list(), has_secrets=True)

    def _chance_counter(self) -> int | None:
        return self.luck.bytes_used()

    def _fields_to_pickle(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("history", "table")}

    def _view(self, seat: int, legal: IntList) -> View:
        view: PackedView = self._setup.view_class(self._setup, seat, self.to_move, self.ranks, legal)
        view._seen_table = self.seen_by(seat)
        view._set_events(self.history.seen_by(seat))
        return view

    def _restore_history(self, view: View) -> None:
        assert isinstance(view, PackedView)
        self.history = History(view._events.slice(0, view._event_count), has_secrets=True)


class PackedView(View):
    """A View with packed events. A view that came through a pipe unpacks its table on first use."""

    __slots__ = ("_event_count", "_events", "_packed", "_per_seat_cache", "_seen_table")

    def __init__(
        self, setup: Setup, seat: i64, to_move: int | None, ranks: tuple[int, ...] | None, legal: IntList
    ) -> None:
        super().__init__(setup, seat, to_move, ranks, legal)
        self._seen_table: Any = None
        self._packed = b""
        self._per_seat_cache: tuple[Any, ...] = ()
        """Caches `armies` in 4 Armies, and `kingdoms` in Reinforcements."""
        self._events = EMPTY_INT_LIST
        self._event_count: i64 = 0

    def _set_events(self, events: IntList) -> None:
        """Use the events so far, without copying. All the views of a seat share one list, which only grows."""
        self._events = events
        self._event_count = events.size

    def events_since(self, start: int) -> tuple[Any, ...]:
        first = start if start >= 0 else max(self._event_count + start, 0)
        return tuple([self._unpack_event(self._events.at(index)) for index in range(first, self._event_count)])

    def _table(self) -> Any:
        if self._seen_table is None:
            self._seen_table = self._read_table(BinaryReader(self._packed))
        return self._seen_table

    def _write(self, writer: BinaryWriter, earlier: View | None) -> None:
        already_sent = earlier._event_count if isinstance(earlier, PackedView) else 0
        writer.number(self._event_count - already_sent)
        for index in range(already_sent, self._event_count):
            writer.number(self._events.at(index))
        self._write_table(writer)

    def _read(self, reader: BinaryReader, earlier: View | None) -> None:
        events = earlier._events if isinstance(earlier, PackedView) else empty_int_list()
        for _ in range(reader.number()):
            events.add(reader.number())
        self._set_events(events)
        self._packed = reader.rest()

    def _packed_table(self) -> bytes:
        """Return the table as bytes. Equal tables have equal bytes."""
        if not self._packed:
            writer = BinaryWriter()
            self._write_table(writer)
            self._packed = writer.value()
        return self._packed

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, PackedView)
            and (self._seat, self._to_move) == (other._seat, other._to_move)
            and self._event_count == other._event_count
            and self._packed_table() == other._packed_table()
            and self._events.has_same_prefix(other._events, self._event_count)
            and self._setup == other._setup
        )

    def __hash__(self) -> int:
        return hash(self._packed_table()) ^ int(self._event_count)

    def __reduce__(self) -> tuple[Any, ...]:
        writer = BinaryWriter()
        self._write(writer, None)
        return _unpickled, (self._setup, self._seat, self._to_move, self._ranks, self._legal, writer.value())

    # Each game implements the methods below.

    def _unpack_event(self, packed: int) -> Any:
        raise NotImplementedError

    def _write_table(self, writer: BinaryWriter) -> None:
        raise NotImplementedError

    def _read_table(self, reader: BinaryReader) -> Any:
        raise NotImplementedError


def _unpickled(
    setup: Setup, seat: int, to_move: int | None, ranks: tuple[int, ...] | None, legal: IntList, data: bytes
) -> View:
    """Rebuild a pickled view. Pickles refer to this function, so it cannot be moved or renamed."""
    view: View = setup.view_class(setup, seat, to_move, ranks, legal)
    view._read(BinaryReader(data), None)
    return view


def new_uninitialised(dataclass_type: type[Frozen]) -> tuple[Frozen, dict[str, Any]]:
    """Return an empty instance of a frozen dataclass, and the dict in which to set its fields.

    This is several times faster than calling the dataclass's `__init__`.
    """
    instance: Frozen = _new_object(dataclass_type)
    return instance, instance.__dict__


def reduce_with_fields(value: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return a `__reduce__` result that calls the class with `arguments`, and then sets the remaining fields.

    Pickle normally creates an object without calling `__init__`, which a compiled class does not allow.
    """
    fields = value.__getstate__()
    others = {name: field for name, field in fields.items() if not _is_among(field, arguments)}
    return type(value), arguments, others


def _is_among(field: object, arguments: tuple[Any, ...]) -> bool:
    return not isinstance(field, int) and any(field is argument for argument in arguments)


def survival_scores(fallen: list[int], strengths: list[int]) -> list[int]:
    """Score the seats by order of elimination: later is better. The survivors come above them, by strength."""
    scores = [len(strengths) + strength for strength in strengths]
    for order, seat in enumerate(fallen):
        scores[seat] = order
    return scores


def survivors_at_cap(fallen: list[int], players: int) -> list[int]:
    """Return the seats that are left in a finished game, unless only its winner is."""
    survivors = [seat for seat in range(players) if seat not in fallen]
    return survivors if len(survivors) > 1 else []
