"""An event packed into one integer, so that a history is cheap to keep, copy and send."""

from typing import Final

from mypy_extensions import i64

from arena.engine.numbers import Numbers

NO_CARD: Final = 63
NO_SEAT: Final = 7
SECRET: Final = 1 << 17
CARD_BITS: Final = NO_CARD << 8


def pack(kind: i64, seat: i64, card: i64, opponent: i64, first: i64, second: i64) -> i64:
    return kind | seat << 5 | card << 8 | opponent << 14 | first << 18 | second << 26


def unpack(event: i64) -> tuple[int, int, int, int, int, int]:
    return event & 31, event >> 5 & 7, event >> 8 & 63, event >> 14 & 7, event >> 18 & 255, event >> 26


def seen_by(seat: i64, events: Numbers, start: i64) -> Numbers:
    """The events from `start` on, without the cards that are another seat's secret."""
    seen = events.part(start, events.size)
    for index in range(seen.size):
        event = seen.at(index)
        if event & SECRET and event >> 5 & 7 != seat:
            seen.set(index, event | CARD_BITS)
    return seen
