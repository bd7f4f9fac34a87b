"""A list of integers for the rules' inner loops. Compiled, it allocates nothing for a number."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64, mypyc_attr


@final
@mypyc_attr(acyclic=True)
class Numbers:
    def __init__(self, items: vec[i64], size: i64) -> None:
        self.items = items
        self.size = size  # Setting this to 0 empties the list and keeps its room.

    def add(self, number: i64) -> None:
        size = self.size
        if size == len(self.items):
            self._grow()
        self.items[size] = number
        self.size = size + 1

    def _grow(self) -> None:
        self.items = extend(self.items, vec[i64]([0] * (self.size // 2 + 16)))

    def at(self, index: i64) -> i64:
        return self.items[index]

    def set(self, index: i64, number: i64) -> None:
        self.items[index] = number

    def raise_by(self, index: i64, amount: i64) -> None:
        self.items[index] += amount

    def has(self, number: i64) -> bool:
        index: i64 = 0
        while index < self.size and self.items[index] != number:
            index += 1
        return index < self.size

    def take(self, index: i64) -> i64:
        """Removes a number, and puts the last in its place."""
        number = self.items[index]
        self.size -= 1
        self.items[index] = self.items[self.size]
        return number

    def pull(self, index: i64) -> i64:
        """Removes a number, and keeps the others in order."""
        items = self.items
        number = items[index]
        self.size -= 1
        for later in range(index, self.size):
            items[later] = items[later + 1]
        return number

    def copy(self) -> Numbers:
        return self.part(0, self.size)

    def part(self, start: i64, end: i64) -> Numbers:
        return Numbers(self.items[start:end], end - start)

    def starts_like(self, other: Numbers, count: i64) -> bool:
        index: i64 = 0
        while index < count and self.items[index] == other.items[index]:
            index += 1
        return index == count

    def look_up(self, table: list[Any]) -> tuple[Any, ...]:
        """What the table has at each of these numbers."""
        return tuple(table[number] for number in self.items[: self.size])

    def as_list(self) -> list[int]:
        return [self.at(index) for index in range(self.size)]

    def __reduce__(self) -> tuple[Any, ...]:
        return numbers, (self.as_list(),)


def no_numbers(room: i64 = 0) -> Numbers:
    return Numbers(vec[i64]([0] * room), 0)


def zeros(count: i64) -> Numbers:
    return Numbers(vec[i64]([0] * count), count)


def numbers(items: list[int]) -> Numbers:
    return Numbers(vec[i64]([item for item in items]), len(items))  # noqa: C416 - this form compiles to a loop


NO_NUMBERS: Final = no_numbers()
"""Stands in until the real list is set, and is never changed."""
