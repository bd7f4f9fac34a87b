"""The State base class: the methods that a game's rules implement, and the methods that bots call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from random import Random
from typing import Any, Final

from mypy_extensions import i64, mypyc_attr

from arena.engine.event import Event
from arena.engine.luck import Luck, new_luck
from arena.engine.moves import IllegalMove, Move
from arena.engine.numbers import IntList, empty_int_list
from arena.engine.setup import Setup
from arena.engine.view import PlainView, View

MAX_GAME_LENGTH: Final = 1_000_000
ENDLESS_GAME_MESSAGE: Final = "the game does not end. `moves` must return an empty list when the game is over"


@mypyc_attr(allow_interpreted_subclasses=True)
class State:
    """The full state of a game, hidden cards included. It is always at a decision or at the end of the game."""

    __slots__ = ("_events", "_legal", "_setup", "luck", "players", "seat")

    def __init__(self, setup: Setup, luck: Luck) -> None:
        self.players = setup.players
        self.luck = luck
        self.seat: i64 = 0
        self._setup = setup
        self._legal = empty_int_list()
        self._events: tuple[Any, ...] = ()

    # A game's rules implement these methods. Only arena calls them.

    def start(self) -> None:
        """Deal the first cards."""
        raise NotImplementedError("a State needs a method start(self)")

    def moves(self) -> Iterable[Move]:
        """Return the moves that `self.seat` may make, or no moves if the game is over."""
        raise NotImplementedError("a State needs a method moves(self)")

    def apply(self, move: Any) -> None:
        """Play one of `moves`, and set `self.seat` to the seat that decides next."""
        raise NotImplementedError("a State needs a method apply(self, move)")

    def scores(self) -> Sequence[float]:
        """Return each seat's final score. The highest score wins, and equal scores share a rank."""
        raise NotImplementedError("a State needs a method scores(self)")

    def seen_by(self, seat: int) -> Any:
        """Return what this seat may know, as a frozen dataclass. Its fields become fields of the view."""
        raise NotImplementedError("a State needs a method seen_by(self, seat)")

    def fill_in(self, seat: int, table: Any) -> None:
        """Set up the state from a result of `seen_by(seat)`, dealing hidden cards at random. Replaces `start`."""
        raise NotImplementedError("a State needs a method fill_in(self, seat, table)")

    def shuffle_unseen(self) -> None:
        """Use `self.luck` to reshuffle each pile whose order no seat knows. Only an evaluation needs this."""

    def capped_seats(self) -> list[int]:
        """If the game is over because it reached its maximum length, return the seats that were still in it."""
        return []

    @property
    def figures(self) -> dict[str, Any]:
        """Statistics about the game, as JSON values. They are stored with the result."""
        return {}

    # A game's rules can use these members.

    @property
    def options(self) -> Mapping[str, Any]:
        return self._setup.options

    def announce(self, event: Any, to_others: Any = None) -> None:
        """Add an event to the history. If `to_others` is given, the other seats see that event instead."""
        if not isinstance(event, Event) or not isinstance(to_others or event, Event):
            raise TypeError("`announce` takes an arena.Event(kind, seat, text)")
        self._events += ((event, to_others or event),)

    # Bots and the rest of arena use these members.

    @property
    def is_over(self) -> bool:
        return self._legal.size == 0

    @property
    def to_move(self) -> int | None:
        """The seat that must decide, or None if the game is over."""
        return self.seat if self._legal.size else None

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        return self._legal.look_up(self._setup.moves_by_code)

    @property
    def ranks(self) -> tuple[int, ...] | None:
        """Each seat's rank, with 1 for the best, or None if the game is not over."""
        return None if self._legal.size else _ranks_from_scores(list(self.scores()))

    def play(self, move: Any) -> None:
        """Play a move, or a move's text, in place. An illegal move raises IllegalMove and changes nothing."""
        moves = self._setup.moves_by_code
        self.apply(moves[legal_code(self._setup, self._legal, move)])
        self._play_forced_moves()

    def playout(self, rng: Random) -> tuple[int, ...]:
        """Play uniformly random moves until the game ends, in place, and return the ranks."""
        choices, moves, legal = new_luck(rng.randbytes(16), 1), self._setup.moves_by_code, self._legal
        while legal.size:
            self.apply(moves[legal.at(choices.below(legal.size))])
            self._play_forced_moves()
        return _ranks_from_scores(list(self.scores()))

    def copy(self) -> State:
        """Return an independent state with the same cards, and the same future dice and draws."""
        clone = self._clone(self.luck.copy())
        clone.seat = self.seat
        clone._legal = self._legal.copy()
        return clone

    def view(self, seat: int) -> View:
        """Return what this seat may know."""
        if not 0 <= seat < self.players:
            raise ValueError(f"there is no seat {seat}: this table has seats 0 to {self.players - 1}")
        return self._view(seat, self._legal.copy() if seat == self.seat else empty_int_list())

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._setup, self.luck, self.seat, self._legal, self._fields_to_pickle())

    def _play_forced_moves(self) -> None:
        """Update the legal moves, and keep playing while exactly one move is legal."""
        self._update_legal_moves()
        forced: i64 = 0
        while self._legal.size == 1:
            self.apply(self._setup.moves_by_code[self._legal.at(0)])
            self._update_legal_moves()
            forced += 1
            if forced > MAX_GAME_LENGTH:
                raise RuntimeError(ENDLESS_GAME_MESSAGE)

    def _update_legal_moves(self) -> None:
        self._legal.size = 0
        self.list_codes(self._legal)

    # Default implementations. `PackedState` and its subclasses override them with faster ones.

    def list_codes(self, legal: IntList) -> None:
        """Append the code of each legal move to `legal`."""
        catalogue = self._setup.game.catalogue
        for move in self.moves():
            code = catalogue.code(move)
            if code < 0:
                raise LookupError(f"{move!r} is legal, but is not among the `moves` of {self._setup.game.title}")
            legal.add(code)

    def _clone(self, luck: Luck) -> State:
        clone: State = self._setup.state_class(self._setup, luck)
        clone._events = self._events
        vars(clone).update(deepcopy(vars(self)))
        return clone

    def _bare_clone(self, luck: Luck) -> State:
        """Return a copy with no history and no list of legal moves. The copy is only for calling `apply`."""
        clone = self._clone(luck)
        clone.seat = self.seat
        clone._clear_history()
        return clone

    def _clear_history(self) -> None:
        self._events = ()

    def _sort_unseen(self) -> None:
        """Prepare a copy for sampling, by putting similar unseen cards next to each other."""

    def _was_critical(self) -> bool:
        """Return whether the move that led to this sampled state risked a sudden end, as in a King's battle."""
        return False

    def _is_same_outcome(self, other: State) -> bool:
        """Return whether two outcomes of one move are equal, apart from their history and their luck."""
        return False

    def _chance_counter(self) -> int | None:
        """Return a number that changes with every move that involves chance, or None if that is not tracked."""
        return None

    def _fields_to_pickle(self) -> dict[str, Any]:
        return {**vars(self), "_events": self._events}

    def _view(self, seat: int, legal: IntList) -> View:
        events = tuple([event if event.seat == seat else to_others for event, to_others in self._events])
        secrets = [index for index, pair in enumerate(self._events) if pair[0].seat == seat and pair[0] != pair[1]]
        table = self.seen_by(seat)
        return PlainView(self._setup, seat, self.to_move, self.ranks, legal, table, events, tuple(secrets))

    def _start_full_log(self) -> None:
        """Start recording the hidden events that `_full_log_since` returns. Call this before `start`."""

    def _full_log_since(self, start: int) -> list[Any]:
        """Return all events since the history had `start` events, with nothing hidden."""
        return [event for event, _ in self._events[start:]]

    def _restore_history(self, view: View) -> None:
        """Copy a view's history into this sampled state.

        The view does not know what the other seats saw of its secret events, so they get a generic event.
        """
        assert isinstance(view, PlainView)
        pairs = [(event, event) for event in view.history]
        for index in view._secrets:
            event = pairs[index][0]
            pairs[index] = event, Event(event.kind, event.seat, f"@{event.seat} does something in secret.")
        self._events = tuple(pairs)


def legal_code(setup: Setup, legal: IntList, move: object) -> i64:
    """Return the code of a move or of a move's text. Raise IllegalMove if the code is not in `legal`."""
    moves = setup.moves_by_code
    for index in range(legal.size):
        if moves[legal.at(index)] is move:
            return legal.at(index)
    catalogue = setup.game.catalogue
    code = catalogue.code(move)
    if not legal.has(code):
        raise IllegalMove(catalogue.illegal_move_message(move, legal.as_list()))
    return code


def play_without_forced_moves(state: State, move: Move) -> None:
    """Play one legal move, and stop even if the next move is forced. A replay shows each move by itself."""
    state.apply(state._setup.moves_by_code[legal_code(state._setup, state._legal, move)])
    state._update_legal_moves()


def _ranks_from_scores(scores: list[Any]) -> tuple[int, ...]:
    ranks = [1] * len(scores)
    for seat, score in enumerate(scores):
        for other in scores:
            if other > score:
                ranks[seat] += 1
    return tuple(ranks)


def _unpickled(setup: Setup, luck: Luck, seat: int, legal: IntList, fields: dict[str, Any]) -> State:
    state: State = setup.state_class(setup, luck)
    state.seat, state._legal = seat, legal
    for name, value in fields.items():
        setattr(state, name, value)
    return state
