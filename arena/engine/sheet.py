"""What a network is told of many states: a row of bytes for each seat of each."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

ONE: Final = 16
"""The byte that stands for 1."""


@final
class Sheet:
    """A row starts as zeros, which most bytes stay, and is filled from the front.

    Its first byte is 0 while the seat is in the game. After that it is larger the earlier the seat fell.
    """

    def __init__(self, width: i64) -> None:
        self._blank: Final = bytes(width)
        self._data: Final = BytesWriter()
        self._next: i64 = 0

    def begin_row(self, seat: i64, fallen: list[int]) -> None:
        self._next = len(self._data)
        self._data.write(self._blank)
        if fallen and seat in fallen:
            self.add_ahead(0, 4 - fallen.index(seat))
        self.skip(1)

    def skip(self, count: i64) -> None:
        self._next += count

    def add_ahead(self, offset: i64, amount: i64) -> None:
        """Raises one of the next bytes, and stays where it is."""
        place = self._next + offset
        self._data[place] = u8(min(i64(self._data[place]) + amount, 255))

    def amount(self, amount: i64) -> None:
        self.add_ahead(0, amount)
        self.skip(1)

    def flag(self, is_set: bool) -> None:
        if is_set:
            self._data[self._next] = ONE
        self.skip(1)

    def one_hot(self, index: i64, size: i64) -> None:
        """An index of -1 sets none."""
        if index >= 0:
            self._data[self._next + index] = ONE
        self.skip(size)

    def gauge(self, level: i64, size: i64) -> None:
        """Sets the first `level` of so many."""
        for index in range(min(level, size)):
            self._data[self._next + index] = ONE
        self.skip(size)

    def value(self) -> bytes:
        assert self._next == len(self._data), "the width is not that of a row"
        return self._data.getvalue()
