"""Events packed into one integer each, so that a history is cheap to keep, copy and send."""

from __future__ import annotations

from typing import Any, Final, NamedTuple, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.cards import NumberedCard
from arena.engine.numbers import NO_NUMBERS, Numbers

NO_CARD: Final = 63
NO_SEAT: Final = 7
MOST_SEATS: Final = 4
SECRET: Final = 1 << 17
SEAT_BITS: Final = NO_SEAT << 5
CARD_BITS: Final = NO_CARD << 8


class Unpacked(NamedTuple):
    kind: int
    seat: int
    card: int | None
    opponent: int | None
    first: int
    second: int


def pack(kind: i64, seat: i64, card: NumberedCard | None, opponent: i64, first: i64, second: i64) -> i64:
    """`first` and `second` are the game's own figures. The first is below 256."""
    number: i64 = NO_CARD
    if card is not None:
        number = card.number
    return kind | seat << 5 | number << 8 | opponent << 14 | first << 18 | second << 26


def unpack(event: int) -> Unpacked:
    card, opponent = event >> 8 & NO_CARD, event >> 14 & NO_SEAT
    return Unpacked(
        kind=event & 31,
        seat=event >> 5 & 7,
        card=None if card == NO_CARD else card,
        opponent=None if opponent == NO_SEAT else opponent,
        first=event >> 18 & 255,
        second=event >> 26,
    )


@final
class Kinds:
    """A game's kinds of event."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.tellings: dict[str, str] = {}

    def add(self, name: str, telling: str) -> i64:
        """Gives the kind's code, which is never stored."""
        self.names.append(name)
        self.tellings[name] = telling
        return len(self.names) - 1


@final
@mypyc_attr(acyclic=True)
class History:
    def __init__(self, events: Numbers, has_secrets: bool = False) -> None:
        self._events: Final = events
        self._has_secrets = has_secrets
        self._by_seat: list[Numbers] | None = None

    def add(self, event: i64) -> None:
        self._events.add(event)

    def add_secret(self, event: i64) -> None:
        """Only the event's own seat is told its card."""
        assert self._has_secrets, "views share the events of a history that was made without secrets"
        self._events.add(event | SECRET)

    def size(self) -> int:
        return self._events.size

    def at(self, index: int) -> int:
        """With any card that is a secret."""
        return self._events.at(index)

    def seen_by(self, seat: int) -> Numbers:
        """The events without the cards that are another seat's secret, in a list that only grows."""
        if not self._has_secrets:
            return self._events
        if not self._by_seat:
            self._by_seat = [NO_NUMBERS] * MOST_SEATS
        seen = self._by_seat[seat]
        if seen is NO_NUMBERS:
            seen = self._by_seat[seat] = self._events.copy()
            _hide_secrets(seen, 0, seat)
        told = seen.size
        for index in range(told, self._events.size):
            seen.add(self._events.at(index))
        _hide_secrets(seen, told, seat)
        return seen

    def copy(self) -> History:
        return History(self._events.copy(), self._has_secrets)

    def __reduce__(self) -> tuple[Any, ...]:
        return History, (self._events, self._has_secrets)


def _hide_secrets(events: Numbers, start: i64, seat: i64) -> None:
    items, own_secret = events.items, SECRET | seat << 5
    for index in range(start, events.size):
        event = items[index]
        is_anothers = event & SECRET != 0 and event & (SECRET | SEAT_BITS) != own_secret
        items[index] = event | CARD_BITS if is_anothers else event


NO_HISTORY: Final = History(NO_NUMBERS)
