"""Builds what `encode()` gives."""

from typing import Final, final

from mypy_extensions import i64


@final
class Observation:
    """It starts as zeros, which most numbers stay, and is filled from the front."""

    def __init__(self, size: i64) -> None:
        self.values: Final = [0.0] * size
        self._next: i64 = 0

    def skip(self, count: i64) -> None:
        self._next += count

    def set_ahead(self, offset: i64, value: float) -> None:
        """Sets one of the next numbers, and stays where it is."""
        self.values[self._next + offset] = value

    def share(self, part: i64, whole: i64) -> None:
        if part:
            self.set_ahead(0, float(part) / float(whole))
        self.skip(1)

    def flag(self, is_set: bool) -> None:
        self.share(1 if is_set else 0, 1)

    def one_hot(self, index: i64, size: i64) -> None:
        """An index of -1 sets none."""
        if index >= 0:
            self.set_ahead(index, 1.0)
        self.skip(size)
