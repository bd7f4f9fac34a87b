"""The time at which a seating gives up the game that it is in."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic


class TimeIsUp(Exception):
    pass


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._at = monotonic() + seconds
        self.is_paused = False

    def has_passed(self) -> bool:
        return monotonic() > self._at

    @contextmanager
    def paused(self) -> Iterator[None]:
        began, self.is_paused = monotonic(), True
        try:
            yield
        finally:
            self._at, self.is_paused = self._at + monotonic() - began, False
