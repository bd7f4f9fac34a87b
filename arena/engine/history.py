"""The event history of the built-in games. Each event is one integer, which is cheap to store, copy and send.

An event's bits are: 0-4 kind, 5-7 seat, 8-13 card, 14-16 opponent, 17 secret, 18-25 `first`, and then `second`.
"""

from __future__ import annotations

from typing import Any, Final, NamedTuple, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.cards import NumberedCard
from arena.engine.numbers import EMPTY_INT_LIST, IntList

NO_CARD: Final = 63
NO_SEAT: Final = 7
MAX_SEATS: Final = 4
SECRET: Final = 1 << 17
SEAT_BITS: Final = NO_SEAT << 5
CARD_BITS: Final = NO_CARD << 8


class UnpackedEvent(NamedTuple):
    kind: int
    seat: int
    card: int | None
    opponent: int | None
    first: int
    second: int


def pack(kind: i64, seat: i64, card: NumberedCard | None, opponent: i64, first: i64, second: i64) -> i64:
    """Pack an event into an integer. Each game decides what `first` (below 256) and `second` mean."""
    number: i64 = NO_CARD
    if card is not None:
        number = card.number
    return kind | seat << 5 | number << 8 | opponent << 14 | first << 18 | second << 26


def unpack(event: int) -> UnpackedEvent:
    card, opponent = event >> 8 & NO_CARD, event >> 14 & NO_SEAT
    return UnpackedEvent(
        kind=event & 31,
        seat=event >> 5 & 7,
        card=None if card == NO_CARD else card,
        opponent=None if opponent == NO_SEAT else opponent,
        first=event >> 18 & 255,
        second=event >> 26,
    )


@final
class EventKinds:
    """A game's kinds of event. Each kind has a name, and a template for the sentence that describes it."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.templates: dict[str, str] = {}

    def add(self, name: str, template: str) -> i64:
        """Register a kind of event, and return its code. Results never store this code."""
        self.names.append(name)
        self.templates[name] = template
        return len(self.names) - 1


@final
@mypyc_attr(acyclic=True)
class History:
    def __init__(self, events: IntList, has_secrets: bool = False) -> None:
        self._events: Final = events
        self._has_secrets = has_secrets
        self._by_seat: list[IntList] | None = None

    def add(self, event: i64) -> None:
        if self is not DISCARDED_HISTORY:
            self._events.add(event)

    def add_secret(self, event: i64) -> None:
        """Add an event whose card only the event's own seat can see."""
        assert self._has_secrets, "views share this history's events. Create it with has_secrets=True"
        self.add(event | SECRET)

    def size(self) -> int:
        return self._events.size

    def at(self, index: int) -> int:
        """Return one event, including its card even if the card is secret."""
        return self._events.at(index)

    def seen_by(self, seat: int) -> IntList:
        """Return the events with the other seats' secret cards hidden. The list is shared, and only grows."""
        if not self._has_secrets:
            return self._events
        if not self._by_seat:
            self._by_seat = [EMPTY_INT_LIST] * MAX_SEATS
        seen = self._by_seat[seat]
        if seen is EMPTY_INT_LIST:
            seen = self._by_seat[seat] = self._events.copy()
            _hide_secrets(seen, 0, seat)
        known_size = seen.size
        for index in range(known_size, self._events.size):
            seen.add(self._events.at(index))
        _hide_secrets(seen, known_size, seat)
        return seen

    def copy(self) -> History:
        return History(self._events.copy(), self._has_secrets)

    def __reduce__(self) -> tuple[Any, ...]:
        return History, (self._events, self._has_secrets)


def _hide_secrets(events: IntList, start: i64, seat: i64) -> None:
    items, own_secret = events.items, SECRET | seat << 5
    for index in range(start, events.size):
        event = items[index]
        is_hidden = event & SECRET != 0 and event & (SECRET | SEAT_BITS) != own_secret
        items[index] = event | CARD_BITS if is_hidden else event


EMPTY_HISTORY: Final = History(EMPTY_INT_LIST)
DISCARDED_HISTORY: Final = History(EMPTY_INT_LIST, has_secrets=True)
"""A history that stays empty. It is for states that are only evaluated."""
