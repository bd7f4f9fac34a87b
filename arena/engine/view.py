"""The View base class, which is all that a bot sees of a game, and the view that plugin games use."""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from dataclasses import fields
from operator import index
from random import Random
from typing import TYPE_CHECKING, Any, Final, SupportsIndex, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.luck import stratified_lucks
from arena.engine.moves import Move
from arena.engine.numbers import IntList
from arena.engine.packing import BinaryReader, BinaryWriter
from arena.engine.setup import Setup

if TYPE_CHECKING:
    from arena.engine.state import State

MAX_SAMPLING_ATTEMPTS: Final = 100_000


@mypyc_attr(allow_interpreted_subclasses=True)
class View:
    """What one seat may know about a game. Views are immutable, and compare by value."""

    __slots__ = ("_legal", "_ranks", "_seat", "_setup", "_to_move")

    def __init__(
        self, setup: Setup, seat: i64, to_move: int | None, ranks: tuple[int, ...] | None, legal: IntList
    ) -> None:
        self._setup = setup
        self._seat = seat
        self._to_move = to_move
        self._ranks = ranks
        self._legal = legal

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
    def to_move(self) -> int | None:
        return self._to_move

    @property
    def ranks(self) -> tuple[int, ...] | None:
        return self._ranks

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """The moves that this seat may make. Empty unless this seat must decide."""
        return self._legal.look_up(self._setup.moves_by_code)

    @property
    def legal_actions(self) -> tuple[int, ...]:
        """The training action number of each move in `legal_moves`, in the same order."""
        return self._legal.look_up(self._setup.game.catalogue.actions)

    @property
    def history(self) -> tuple[Any, ...]:
        """Everything that has happened, oldest first."""
        return self.events_since(0)

    def encode(self) -> list[float]:
        """Return the training observation: numbers from 0 to 1, with a fixed length for each kind of game."""
        return self._setup.game.encode(self)

    def sample_state(self, rng: Random) -> State:
        """Return a full state that is consistent with this view. Hidden cards and future luck come from `rng`."""
        state = self._sample(rng)
        state._restore_history(self)
        return state

    def sample_states(self, rng: Random, count: SupportsIndex) -> list[State]:
        """Return sampled states with no history. Any 36 in a row cover every roll of the next two dice once."""
        states = [self._sample(rng) for _ in range(index(count))]
        lucks = stratified_lucks(rng.randbytes(16), self._setup.streams, len(states))
        for state, luck in zip(states, lucks, strict=True):
            state.luck = luck
            state._clear_history()
        return states

    def _sample(self, rng: Random) -> State:
        for _ in range(MAX_SAMPLING_ATTEMPTS):
            state = self._setup.empty_state(rng.randbytes(16))
            state.seat = self._to_move or 0
            state.fill_in(self._seat, self._table())
            state._update_legal_moves()
            # A forced move is played automatically, so a sample with one legal move cannot be the real game.
            if state._legal.size != 1:
                return state
        raise RuntimeError("`fill_in` always produces a state with one legal move, but the real game has a choice")

    def __repr__(self) -> str:
        return f"<{self.game} view of seat {self._seat}, holding {' '.join(map(str, self.hand)) or 'nothing'}>"

    # Each subclass implements the members below.

    @property
    def hand(self) -> tuple[Any, ...]:
        raise NotImplementedError

    @property
    def TABLE_FIELDS(self) -> tuple[str, ...]:
        """The names of the fields that are specific to this game."""
        raise NotImplementedError

    def events_since(self, start: int) -> tuple[Any, ...]:
        """Return `history[start:]`, without building the earlier events."""
        raise NotImplementedError

    def _table(self) -> Any:
        """Return the result of the state's `seen_by`."""
        raise NotImplementedError

    def _write(self, writer: BinaryWriter, earlier: View | None) -> None:
        """Write the table, and the events that were added since an earlier view of this seat."""
        raise NotImplementedError

    def _read(self, reader: BinaryReader, earlier: View | None) -> None:
        raise NotImplementedError


@final
class PlainView(View):
    """The view of a plugin game. It exposes the fields and methods of the object that `seen_by` returned."""

    __slots__ = ("_events", "_secrets", "_seen_table")

    def __init__(
        self,
        setup: Setup,
        seat: i64,
        to_move: int | None,
        ranks: tuple[int, ...] | None,
        legal: IntList,
        table: Any = None,
        events: tuple[Any, ...] = (),
        secrets: tuple[int, ...] = (),
    ) -> None:
        super().__init__(setup, seat, to_move, ranks, legal)
        self._seen_table = table
        self._events = events
        self._secrets = secrets
        """The indexes of the events that only this seat saw."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._seen_table, name)

    @property
    def hand(self) -> tuple[Any, ...]:
        return tuple(getattr(self._seen_table, "hand", ()))

    @property
    def TABLE_FIELDS(self) -> tuple[str, ...]:
        return tuple([field.name for field in fields(self._seen_table)])

    def events_since(self, start: int) -> tuple[Any, ...]:
        return self._events[start:]

    def _table(self) -> Any:
        return self._seen_table

    def _write(self, writer: BinaryWriter, earlier: View | None) -> None:
        already_sent = len(earlier.history) if earlier else 0
        writer.rest(pickle.dumps((self._seen_table, self._events[already_sent:], self._secrets)))

    def _read(self, reader: BinaryReader, earlier: View | None) -> None:
        self._seen_table, new_events, self._secrets = pickle.loads(reader.rest())
        self._events = (earlier.history if earlier else ()) + new_events

    def _contents(self) -> tuple[object, ...]:
        return self._seat, self._to_move, self._seen_table, self._events

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, PlainView) and self._setup == other._setup and self._contents() == other._contents()
        )

    def __hash__(self) -> int:
        return hash((self._seat, self._seen_table, len(self._events)))

    def __reduce__(self) -> tuple[Any, ...]:
        return PlainView, (
            self._setup,
            self._seat,
            self._to_move,
            self._ranks,
            self._legal,
            self._seen_table,
            self._events,
            self._secrets,
        )
