"""What one seat knows."""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from dataclasses import fields
from operator import index
from random import Random
from typing import TYPE_CHECKING, Any, Final, SupportsIndex, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.luck import spread_evenly
from arena.engine.moves import Move
from arena.engine.numbers import Numbers
from arena.engine.packing import Reader, Writer
from arena.engine.setup import Setup

if TYPE_CHECKING:
    from arena.engine.state import State

MOST_DEALS_TRIED: Final = 100_000


@mypyc_attr(allow_interpreted_subclasses=True)
class View:
    """Immutable, and equal to any view with the same contents. It holds nothing that its seat may not know."""

    __slots__ = ("_legal", "_ranks", "_seat", "_setup", "_to_move")

    def __init__(
        self, setup: Setup, seat: i64, to_move: int | None, ranks: tuple[int, ...] | None, legal: Numbers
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
        """Empty unless this seat must decide."""
        return self._legal.look_up(self._setup.moves_by_code)

    @property
    def legal_actions(self) -> tuple[int, ...]:
        """The training action of each of `legal_moves`, in the same order."""
        return self._legal.look_up(self._setup.game.catalogue.actions)

    @property
    def history(self) -> tuple[Any, ...]:
        """Everything that has happened, oldest first."""
        return self.events_since(0)

    def encode(self) -> list[float]:
        """The view as numbers from 0 to 1, of one length for each game: the observation in training."""
        return self._setup.game.encode(self)

    def sample_state(self, rng: Random) -> State:
        """A whole state that agrees with this view, with the hidden cards and the luck drawn from `rng`."""
        state = self._sample(rng)
        state._recall(self)
        return state

    def sample_states(self, rng: Random, count: SupportsIndex) -> list[State]:
        """As `sample_state` gives, but with no history. Each 36 in a row have every roll of the next two dice."""
        states = [self._sample(rng) for _ in range(index(count))]
        for state, luck in zip(
            states, spread_evenly(rng.randbytes(16), self._setup.streams, len(states)), strict=True
        ):
            state.luck = luck
            state._forget()
        return states

    def _sample(self, rng: Random) -> State:
        for _ in range(MOST_DEALS_TRIED):
            state = self._setup.empty_state(rng.randbytes(16))
            state.seat = self._to_move or 0
            state.fill_in(self._seat, self._table())
            state._relist()
            # The real game rests at a decision, so a deal that leaves the mover no choice is not it.
            if state._legal.size != 1:
                return state
        raise RuntimeError("`fill_in` always leaves just one legal move, where the real game has a decision")

    def __repr__(self) -> str:
        return f"<{self.game} view of seat {self._seat}, holding {' '.join(map(str, self.hand)) or 'nothing'}>"

    # Each kind of view fills in the rest.

    @property
    def hand(self) -> tuple[Any, ...]:
        raise NotImplementedError

    @property
    def TABLE_FIELDS(self) -> tuple[str, ...]:
        """The names of the fields that are the game's own."""
        raise NotImplementedError

    def events_since(self, start: int) -> tuple[Any, ...]:
        """`history[start:]`, at the cost of those events alone."""
        raise NotImplementedError

    def _table(self) -> Any:
        """What the state's `seen_by` gave."""
        raise NotImplementedError

    def _write(self, writer: Writer, earlier: View | None) -> None:
        """The table, and the events that came after an earlier view of this seat."""
        raise NotImplementedError

    def _read(self, reader: Reader, earlier: View | None) -> None:
        raise NotImplementedError


@final
class PlainView(View):
    """The view of a game in plain Python. The fields and methods of the game's table are its own."""

    __slots__ = ("_events", "_secrets", "_seen")

    def __init__(
        self,
        setup: Setup,
        seat: i64,
        to_move: int | None,
        ranks: tuple[int, ...] | None,
        legal: Numbers,
        table: Any = None,
        events: tuple[Any, ...] = (),
        secrets: tuple[int, ...] = (),
    ) -> None:
        super().__init__(setup, seat, to_move, ranks, legal)
        self._seen = table
        self._events = events
        self._secrets = secrets
        """The places of the events that only this seat was told."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._seen, name)

    @property
    def hand(self) -> tuple[Any, ...]:
        return tuple(getattr(self._seen, "hand", ()))

    @property
    def TABLE_FIELDS(self) -> tuple[str, ...]:
        return tuple([field.name for field in fields(self._seen)])

    def events_since(self, start: int) -> tuple[Any, ...]:
        return self._events[start:]

    def _table(self) -> Any:
        return self._seen

    def _write(self, writer: Writer, earlier: View | None) -> None:
        told = len(earlier.history) if earlier else 0
        writer.rest(pickle.dumps((self._seen, self._events[told:], self._secrets)))

    def _read(self, reader: Reader, earlier: View | None) -> None:
        self._seen, news, self._secrets = pickle.loads(reader.rest())
        self._events = (earlier.history if earlier else ()) + news

    def _contents(self) -> tuple[object, ...]:
        return self._seat, self._to_move, self._seen, self._events

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, PlainView) and self._setup == other._setup and self._contents() == other._contents()
        )

    def __hash__(self) -> int:
        return hash((self._seat, self._seen, len(self._events)))

    def __reduce__(self) -> tuple[Any, ...]:
        return PlainView, (
            self._setup,
            self._seat,
            self._to_move,
            self._ranks,
            self._legal,
            self._seen,
            self._events,
            self._secrets,
        )
