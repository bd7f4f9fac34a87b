"""A whole game, and what its rules must fill in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from random import Random
from typing import Any, Final

from mypy_extensions import i64, mypyc_attr

from arena.engine.event import Event
from arena.engine.luck import ROLLS_OF_TWO_DICE, Luck, new_luck, spread_evenly
from arena.engine.moves import IllegalMove, Move
from arena.engine.numbers import Numbers, no_numbers
from arena.engine.setup import Setup
from arena.engine.view import PlainView, View

LONGEST_GAME: Final = 1_000_000
ENDLESS: Final = "the game does not end. `moves` must give an empty list in the end"


@mypyc_attr(allow_interpreted_subclasses=True)
class State:
    """A whole game, hidden cards included. It rests only at a decision or at the end."""

    __slots__ = ("_events", "_legal", "_setup", "luck", "players", "seat")

    def __init__(self, setup: Setup, luck: Luck) -> None:
        self.players = setup.players
        self.luck = luck
        self.seat: i64 = 0
        self._setup = setup
        self._legal = no_numbers()
        self._events: tuple[Any, ...] = ()

    # What a game's rules fill in. Only arena calls these.

    def start(self) -> None:
        """Deals the first cards."""
        raise NotImplementedError("a State needs a method start(self)")

    def moves(self) -> Iterable[Move]:
        """Those that `self.seat` may make, and none once the game is over."""
        raise NotImplementedError("a State needs a method moves(self)")

    def apply(self, move: Any) -> None:
        """Makes one of `moves`, and leaves `self.seat` at whoever is next."""
        raise NotImplementedError("a State needs a method apply(self, move)")

    def scores(self) -> Sequence[float]:
        """For each seat, at the end. The highest wins, and equal scores share a place."""
        raise NotImplementedError("a State needs a method scores(self)")

    def seen_by(self, seat: int) -> Any:
        """The table as that seat may know it: a frozen dataclass, whose fields become the view's."""
        raise NotImplementedError("a State needs a method seen_by(self, seat)")

    def fill_in(self, seat: int, table: Any) -> None:
        """In place of `start`: lays out what `seen_by(seat)` gave, and deals what was hidden at random."""
        raise NotImplementedError("a State needs a method fill_in(self, seat, table)")

    def shuffle_unseen(self) -> None:
        """Shuffles anew, with `self.luck`, each pile whose order no seat knows. Only an evaluation needs it."""

    @property
    def figures(self) -> dict[str, Any]:
        """The counts that the game reports."""
        return {}

    # What the rules can use.

    @property
    def options(self) -> Mapping[str, Any]:
        return self._setup.options

    def announce(self, event: Any, to_others: Any = None) -> None:
        """Adds to the history. With `to_others`, only the event's own seat is told the event itself."""
        if not isinstance(event, Event) or not isinstance(to_others or event, Event):
            raise TypeError("`announce` takes an arena.Event(kind, seat, text)")
        self._events += ((event, to_others or event),)

    # What everyone else uses.

    @property
    def is_over(self) -> bool:
        return self._legal.size == 0

    @property
    def to_move(self) -> int | None:
        """The seat that must decide; None at the end."""
        return self.seat if self._legal.size else None

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        return self._legal.look_up(self._setup.moves_by_code)

    @property
    def ranks(self) -> tuple[int, ...] | None:
        """Each seat's place, 1 for the best; None before the end."""
        return None if self._legal.size else _places(list(self.scores()))

    def play(self, move: Any) -> None:
        """Plays a move, or its text, in place. An illegal one raises IllegalMove and changes nothing."""
        moves = self._setup.moves_by_code
        self.apply(moves[legal_code(self._setup, self._legal, move)])
        self._settle()

    def playout(self, rng: Random) -> tuple[int, ...]:
        """Plays uniformly random moves to the end, in place, and gives the ranks."""
        choices, moves, legal = new_luck(rng.randbytes(16), 1), self._setup.moves_by_code, self._legal
        while legal.size:
            self.apply(moves[legal.at(choices.below(legal.size))])
            self._settle()
        return _places(list(self.scores()))

    def copy(self) -> State:
        """An independent state with the same cards and the same luck to come."""
        twin = self._twin(self.luck.copy())
        twin.seat = self.seat
        twin._legal = self._legal.copy()
        return twin

    def view(self, seat: int) -> View:
        """What that seat may know."""
        if not 0 <= seat < self.players:
            raise ValueError(f"there is no seat {seat}: this table has seats 0 to {self.players - 1}")
        return self._view(seat, self._legal.copy() if seat == self.seat else no_numbers())

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._setup, self.luck, self.seat, self._legal, self._own_fields())

    def _settle(self) -> None:
        """Lists the legal moves, and plays on while there is only one."""
        self._relist()
        forced: i64 = 0
        while self._legal.size == 1:
            self.apply(self._setup.moves_by_code[self._legal.at(0)])
            self._relist()
            forced += 1
            if forced > LONGEST_GAME:
                raise RuntimeError(ENDLESS)

    def _relist(self) -> None:
        self._legal.size = 0
        self.list_codes(self._legal)

    # Defaults for what only speed needs. `PackedState` and the games that extend it have quicker ones.

    def list_codes(self, legal: Numbers) -> None:
        """Adds the code of each of `moves`."""
        catalogue = self._setup.game.catalogue
        for move in self.moves():
            code = catalogue.code(move)
            if code < 0:
                raise LookupError(f"{move!r} is legal, and is not among the `moves` of {self._setup.game.title}")
            legal.add(code)

    def _twin(self, luck: Luck) -> State:
        twin: State = self._setup.state_class(self._setup, luck)
        twin._events = self._events
        vars(twin).update(deepcopy(vars(self)))
        return twin

    def _bare_twin(self, luck: Luck) -> State:
        """With no history and no list of legal moves. It is for `apply`."""
        twin = self._twin(luck)
        twin.seat = self.seat
        twin._forget()
        return twin

    def _forget(self) -> None:
        """Empties the history."""
        self._events = ()

    def _futures(self, key: bytes) -> list[State]:
        """Bare twins with other luck to come, as likely as each other. Few outcomes are all covered."""
        return self._some_futures(key, ROLLS_OF_TWO_DICE)

    def _some_futures(self, key: bytes, count: i64) -> list[State]:
        twins = [self._bare_twin(luck) for luck in spread_evenly(key, self._setup.streams, count)]
        for twin in twins:
            twin.shuffle_unseen()
        return twins

    def _chance_so_far(self) -> int | None:
        """A number that changes with every move in which chance has a part; None if the game cannot tell."""
        return None

    def _own_fields(self) -> dict[str, Any]:
        return {**vars(self), "_events": self._events}

    def _view(self, seat: int, legal: Numbers) -> View:
        events = tuple([event if event.seat == seat else to_others for event, to_others in self._events])
        secrets = [index for index, pair in enumerate(self._events) if pair[0].seat == seat and pair[0] != pair[1]]
        table = self.seen_by(seat)
        return PlainView(self._setup, seat, self.to_move, self.ranks, legal, table, events, tuple(secrets))

    def _admit_a_witness(self) -> None:
        """Called before `start`, by one who will ask what was `_witnessed`."""

    def _witnessed(self, start: int) -> list[Any]:
        """All that has happened since the history had that many events, with nothing hidden."""
        return [event for event, _ in self._events[start:]]

    def _recall(self, view: View) -> None:
        """Takes a view's history as its own. What the others were told of a secret is not the view's to know."""
        assert isinstance(view, PlainView)
        pairs = [(event, event) for event in view.history]
        for index in view._secrets:
            event = pairs[index][0]
            pairs[index] = event, Event(event.kind, event.seat, f"@{event.seat} does something in secret.")
        self._events = tuple(pairs)


def legal_code(setup: Setup, legal: Numbers, move: object) -> i64:
    """The code of a move, or of its text. Raises IllegalMove unless it is among the legal codes."""
    moves = setup.moves_by_code
    for index in range(legal.size):
        if moves[legal.at(index)] is move:
            return legal.at(index)
    catalogue = setup.game.catalogue
    code = catalogue.code(move)
    if not legal.has(code):
        raise IllegalMove(catalogue.refusal(move, legal.as_list()))
    return code


def _places(scores: list[Any]) -> tuple[int, ...]:
    places = [1] * len(scores)
    for seat, own in enumerate(scores):
        for other in scores:
            if other > own:
                places[seat] += 1
    return tuple(places)


def _unpickled(setup: Setup, luck: Luck, seat: int, legal: Numbers, fields: dict[str, Any]) -> State:
    state: State = setup.state_class(setup, luck)
    state.seat, state._legal = seat, legal
    for name, value in fields.items():
        setattr(state, name, value)
    return state
