"""What every game's state does. Names with an underscore are for arena itself, and may change."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING, Any, Final

from mypy_extensions import i64

from arena.engine.events import seen_by
from arena.engine.luck import new_luck
from arena.engine.moves import IllegalMove, Move
from arena.engine.numbers import Numbers, no_numbers
from arena.engine.packing import Reader, Writer

if TYPE_CHECKING:
    from arena.engine.game import Setup
    from arena.engine.view import View

NO_LUCK: Final = new_luck(b"", 0)


class State:
    """A whole game, hidden cards included. It rests only at a decision or at the end."""

    def __init__(self, setup: Setup, players: i64, moves: list[Any]) -> None:
        self._setup = setup
        self._players = players
        self._moves = moves
        self._luck = NO_LUCK
        self._seat: i64 = 0
        self._legal = no_numbers()
        self._events = no_numbers()
        self._fallen: list[int] = []

    @property
    def is_over(self) -> bool:
        return self._legal.size == 0

    @property
    def to_move(self) -> int | None:
        """The seat that must decide; None at the end."""
        return self._seat if self._legal.size else None

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        moves, legal = self._moves, self._legal
        return tuple([moves[legal.at(index)] for index in range(legal.size)])

    @property
    def ranks(self) -> tuple[int, ...] | None:
        """Each seat's place, 1 for the best; None before the end."""
        return None if self._legal.size else self._places()

    @property
    def figures(self) -> dict[str, Any]:
        """The counts that the game reports."""
        raise NotImplementedError

    def play(self, move: Any) -> None:
        """Plays a move, or its text, in place. An illegal one raises IllegalMove and changes nothing."""
        moves, legal = self._moves, self._legal
        for index in range(legal.size):
            if moves[legal.at(index)] is move:
                self._step(legal.at(index))
                return
        self._step(self._legal_code(move))

    def _legal_code(self, move: object) -> i64:
        catalogue = self._setup.game.catalogue
        code = catalogue.code(move)
        if not self._legal.has(code):
            raise IllegalMove(catalogue.refusal(move, self._legal.as_list()))
        return code

    def playout(self, rng: Random) -> tuple[int, ...]:
        """Plays uniformly random moves to the end, in place, and gives the ranks."""
        choices = new_luck(rng.randbytes(16), 1)
        while self._legal.size:
            self._step(choices.pick(0, self._legal))
        return self._places()

    def copy(self) -> State:
        """An independent state with the same cards and the same luck to come."""
        twin = self._copy_table()
        twin._luck = self._luck.copy()
        twin._seat = self._seat
        twin._legal = self._legal.copy()
        twin._events = self._events.copy()
        twin._fallen = self._fallen.copy()
        return twin

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def view(self, seat: int) -> View:
        """What that seat may know."""
        if not 0 <= seat < self._players:
            raise ValueError(f"there is no seat {seat}: this table has seats 0 to {self._players - 1}")
        table, legal, events = self._seen(seat, 0)
        return self._setup.game.view(self._setup, seat, table, legal, events)

    def _seen(self, seat: i64, start: i64) -> tuple[bytes, list[int], Numbers]:
        """All that ever reaches a seat: the table, its legal moves and the events from `start` on."""
        table = Writer()
        table.byte(self._seat)
        table.byte(1 if self._legal.size else 0)
        table.counted(self._fallen)
        self._write_table(seat, table)
        legal = self._legal.as_list() if seat == self._seat else []
        return table.data.getvalue(), legal, seen_by(seat, self._events, start)

    def _read(self, table: bytes) -> None:
        """Becomes what `_seen` wrote, with hidden cards left unknown."""
        reader = Reader(table)
        self._seat = reader.byte()
        if reader.byte():
            self._legal.add(-1)  # Someone has moves, and a sample will work out which.
        self._fallen = reader.counted()
        self._read_table(reader)

    def _sample(self, seat: i64, rng: Random, events: Numbers) -> State:
        """From a state that `_read` made: a whole one, with the unknown cards dealt at random."""
        while True:
            state = self.copy()
            state._deal_unknown(seat, rng.randbytes(16))
            if self._legal.size:
                state._relist()
            # The real game rests at a decision, so a deal that leaves the mover no choice is not it.
            if state._legal.size != 1:
                state._events = events
                return state

    def _places(self) -> tuple[int, ...]:
        places = [1] * self._players
        for order, seat in enumerate(self._fallen):
            places[seat] = self._players - order
        return tuple(places)

    def _step(self, code: i64) -> None:
        self._apply(code)
        self._settle()

    def _settle(self) -> None:
        self._relist()
        while self._legal.size == 1:
            self._apply(self._legal.at(0))
            self._relist()

    def _relist(self) -> None:
        self._legal.size = 0
        self._list_moves(self._legal)

    # Each game fills in the rest.

    def _start(self, key: bytes) -> None:
        raise NotImplementedError

    def _list_moves(self, legal: Numbers) -> None:
        """Adds each legal move's code; none once the game is over."""
        raise NotImplementedError

    def _apply(self, code: i64) -> None:
        raise NotImplementedError

    def _copy_table(self) -> State:
        raise NotImplementedError

    def _write_table(self, seat: i64, table: Writer) -> None:
        raise NotImplementedError

    def _read_table(self, reader: Reader) -> None:
        raise NotImplementedError

    def _deal_unknown(self, seat: i64, key: bytes) -> None:
        raise NotImplementedError


def insert_sorted(cards: list[int], card: i64) -> None:
    """Hands are kept sorted, so that their order tells nothing."""
    index = len(cards)
    cards.append(card)
    while index > 0 and cards[index - 1] > card:
        cards[index] = cards[index - 1]
        index -= 1
    cards[index] = card
