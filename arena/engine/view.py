"""What one seat knows. A view keeps the bytes that were sent, and builds a field only when it is read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from arena.engine.interning import Interned
from arena.engine.moves import Move
from arena.engine.numbers import Numbers, numbers

if TYPE_CHECKING:
    from arena.engine.game import Setup
    from arena.engine.state import State


class View:
    """Immutable, and equal to any view with the same contents."""

    __slots__ = ("_built", "_events", "_legal", "_length", "_masked", "_seat", "_setup", "_table")

    TABLE_FIELDS: ClassVar[tuple[str, ...]] = ()

    def __init__(self, setup: Setup, seat: int, table: bytes, legal: list[int], events: Numbers) -> None:
        self._setup = setup
        self._seat = seat
        self._table = table
        self._legal = legal
        # A game's views share one list that only grows.
        self._events = events
        self._length = events.size
        self._masked: Any = None
        self._built: Any = None

    @property
    def game(self) -> str:
        return self._setup.game.id

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def players(self) -> int:
        return self._setup.players

    @property
    def options(self) -> Mapping[str, Any]:
        return self._setup.options

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """Empty unless this seat must decide."""
        return tuple(map(self._setup.game.catalogue.moves.__getitem__, self._legal))

    @property
    def to_move(self) -> int | None:
        return self._known().to_move

    @property
    def ranks(self) -> tuple[int, ...] | None:
        return self._known().ranks

    @property
    def hand(self) -> tuple[Any, ...]:
        raise NotImplementedError

    @property
    def history(self) -> tuple[Any, ...]:
        """Everything that has happened, oldest first."""
        return self._history(0)

    def sample_state(self, rng: Random) -> State:
        """A whole state that agrees with this view, with the hidden cards and the luck drawn from `rng`."""
        return self._known()._sample(self._seat, rng, self._events.part(0, self._length))

    def encode(self) -> list[float]:
        """The view as numbers from 0 to 1, of one length for each game: the observation in training."""
        raise NotImplementedError

    @property
    def legal_actions(self) -> tuple[int, ...]:
        """The training action of each of `legal_moves`, in the same order."""
        return tuple(map(self._setup.game.catalogue.actions.__getitem__, self._legal))

    def _history(self, start: int) -> tuple[Any, ...]:
        return tuple(map(self._event, self._events.part(start, self._length).as_list()))

    @staticmethod
    def _event(packed: int) -> Any:
        raise NotImplementedError

    def _known(self) -> State:
        if self._masked is None:
            self._masked = self._setup.game.state(self._setup)
            self._masked._read(self._table)
        return self._masked  # type: ignore[no-any-return]

    def _seats_from_own(self) -> list[int]:
        return [(self._seat + step) % self.players for step in range(self.players)]

    def _key(self) -> tuple[object, ...]:
        return self.game, self.players, self._seat, self._table, self._events.as_bytes(self._length)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._key() == other._key() and self.options == other.options

    def __hash__(self) -> int:
        return hash((self._table, self._length))

    def __reduce__(self) -> tuple[Any, ...]:
        events = self._events.part(0, self._length).as_list()
        return _unpickled, (self._setup, self._seat, self._table, self._legal, events)

    def __repr__(self) -> str:
        return f"<{self.game} view of seat {self._seat}, holding {' '.join(map(str, self.hand)) or 'nothing'}>"


def _unpickled(setup: Setup, seat: int, table: bytes, legal: list[int], events: list[int]) -> View:
    return setup.game.view(setup, seat, table, legal, numbers(events))


def as_plain_data(view: View, first_event: int) -> dict[str, Any]:
    """The view in JSON's types, with the history from `first_event` on."""
    names = ("game", "seat", "players", "options", "to_move", "ranks", "hand", "legal_moves")
    data = {name: _plain(getattr(view, name)) for name in (*names, *view.TABLE_FIELDS)}
    return {**data, "events": _plain(view._history(first_event))}


def _plain(value: Any) -> Any:
    if isinstance(value, Interned | Enum):
        return str(value)
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return value


def one_hot(index: int | None, size: int) -> list[float]:
    return [float(position == index) for position in range(size)]
