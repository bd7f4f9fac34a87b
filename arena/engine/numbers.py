"""A list of machine integers for the inner loops of the rules. When compiled, it allocates no Python ints."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64, mypyc_attr


@final
@mypyc_attr(acyclic=True)
class IntList:
    def __init__(self, items: vec[i64], size: i64) -> None:
        self.items = items
        self.size = size  # Setting this to 0 empties the list and keeps its capacity.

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

    def increment(self, index: i64, amount: i64) -> None:
        self.items[index] += amount

    def has(self, number: i64) -> bool:
        index: i64 = 0
        while index < self.size and self.items[index] != number:
            index += 1
        return index < self.size

    def swap_remove(self, index: i64) -> i64:
        """Remove and return a number, and move the last number into its place."""
        number = self.items[index]
        self.size -= 1
        self.items[index] = self.items[self.size]
        return number

    def pop(self, index: i64) -> i64:
        """Remove and return a number, and keep the others in order."""
        items = self.items
        number = items[index]
        self.size -= 1
        for later in range(index, self.size):
            items[later] = items[later + 1]
        return number

    def copy(self) -> IntList:
        return self.slice(0, self.size)

    def slice(self, start: i64, end: i64) -> IntList:
        return IntList(self.items[start:end], end - start)

    def has_same_prefix(self, other: IntList, count: i64) -> bool:
        index: i64 = 0
        while index < count and self.items[index] == other.items[index]:
            index += 1
        return index == count

    def look_up(self, table: list[Any]) -> tuple[Any, ...]:
        """Return `table[number]` for each number in this list."""
        return tuple(table[number] for number in self.items[: self.size])

    def as_list(self) -> list[int]:
        return [self.at(index) for index in range(self.size)]

    def __reduce__(self) -> tuple[Any, ...]:
        return int_list, (self.as_list(),)


def empty_int_list(capacity: i64 = 0) -> IntList:
    return IntList(vec[i64]([0] * capacity), 0)


def zeros(count: i64) -> IntList:
    return IntList(vec[i64]([0] * count), count)


def int_list(items: list[int]) -> IntList:
    return IntList(vec[i64]([item for item in items]), len(items))  # noqa: C416 - this form compiles to a loop


numbers: Final = int_list
"""The former name of `int_list`. Pickled views refer to both names, so this module cannot be moved."""

EMPTY_INT_LIST: Final = empty_int_list()
"""A shared placeholder for a list that is set later. Never change it."""
