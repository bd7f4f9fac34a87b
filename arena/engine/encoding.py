"""Builders for the two numeric encodings of a game: training observations, and the evaluation's features."""

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import extend, vec
from mypy_extensions import i64, u8

from arena.engine.numbers import empty_int_list

ONE: Final = 16
"""The byte in a FeatureMatrix that the network reads as 1.0."""


@final
class ObservationBuilder:
    """Builds observations from left to right. Most of their numbers are 0, so it stores only the others."""

    def __init__(self) -> None:
        self.positions: Final = empty_int_list(capacity=128)
        self.values = vec[float]([0.0] * 128)
        """The number at each of `positions`. Any further items are spare room."""
        self.size: i64 = 0

    def clear(self) -> None:
        self.positions.size = 0
        self.size = 0

    def skip(self, count: i64) -> None:
        self.size += count

    def set_at(self, offset: i64, value: float) -> None:
        """Set the number at `offset` from the current position, without advancing."""
        count = self.positions.size
        if count == len(self.values):
            self.values = extend(self.values, vec[float]([0.0] * count))
        self.values[count] = value
        self.positions.add(self.size + offset)

    def add_all(self, values: list[float]) -> None:
        for value in values:
            self.set_at(0, value)
            self.skip(1)

    def to_list(self) -> list[float]:
        numbers = [0.0] * self.size
        for index in range(self.positions.size):
            numbers[self.positions.at(index)] = self.values[index]
        return numbers

    def fraction(self, part: i64, whole: i64) -> None:
        if part:
            self.set_at(0, float(part) / float(whole))
        self.skip(1)

    def flag(self, is_set: bool) -> None:
        self.fraction(1 if is_set else 0, 1)

    def one_hot(self, index: i64, size: i64) -> None:
        """Write `size` numbers, with a 1 at `index`. An index of -1 leaves them all 0."""
        if index >= 0:
            self.set_at(index, 1.0)
        self.skip(size)


@final
class FeatureMatrix:
    """Builds the evaluation network's input: one row of bytes for each seat of each state.

    A row starts as zeros, and is filled from left to right. Its first byte is 0 while the seat is in the game. Once
    the seat is out, that byte is larger the earlier the seat was eliminated.
    """

    def __init__(self, width: i64) -> None:
        self._blank: Final = bytes(width)
        self._data: Final = BytesWriter()
        self._next: i64 = 0

    def begin_row(self, seat: i64, fallen: list[int]) -> None:
        self._next = len(self._data)
        self._data.write(self._blank)
        if fallen and seat in fallen:
            self.add_at(0, 4 - fallen.index(seat))
        self.skip(1)

    def skip(self, count: i64) -> None:
        self._next += count

    def add_at(self, offset: i64, amount: i64) -> None:
        """Add to the byte at `offset` from the current position, without advancing. The sum is capped at 255."""
        place = self._next + offset
        self._data[place] = u8(min(i64(self._data[place]) + amount, 255))

    def amount(self, amount: i64) -> None:
        self.add_at(0, amount)
        self.skip(1)

    def flag(self, is_set: bool) -> None:
        if is_set:
            self._data[self._next] = ONE
        self.skip(1)

    def one_hot(self, index: i64, size: i64) -> None:
        """Write `size` bytes, with ONE at `index`. An index of -1 leaves them all 0."""
        if index >= 0:
            self._data[self._next + index] = ONE
        self.skip(size)

    def thermometer(self, level: i64, size: i64) -> None:
        """Write `size` bytes, of which the first `level` are ONE and the rest are 0."""
        data = self._data
        for place in range(self._next, self._next + min(level, size)):
            data[place] = ONE
        self.skip(size)

    def to_bytes(self) -> bytes:
        assert self._next == len(self._data), "the number of features in a row differs from the matrix's width"
        return self._data.getvalue()
