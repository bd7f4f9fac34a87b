"""A list of integers for the rules' inner loops. Compiled, it allocates nothing for a number."""

from __future__ import annotations

from librt.vecs import append, vec
from mypy_extensions import i64


class Numbers:
    def __init__(self, items: vec[i64], size: i64) -> None:
        self.items = items
        self.size = size  # Setting this to 0 empties the list and keeps its room.

    def add(self, number: int) -> None:
        if self.size < len(self.items):
            self.items[self.size] = number
        else:
            self.items = append(self.items, number)
        self.size += 1

    def at(self, index: int) -> int:
        return self.items[index]

    def set(self, index: int, number: int) -> None:
        self.items[index] = number

    def raise_by(self, index: int, amount: int) -> None:
        self.items[index] += amount

    def has(self, number: int) -> bool:
        index: i64 = 0
        while index < self.size and self.items[index] != number:
            index += 1
        return index < self.size

    def take(self, index: int) -> int:
        """Removes a number, and puts the last in its place."""
        number = self.items[index]
        self.size -= 1
        self.items[index] = self.items[self.size]
        return number

    def copy(self) -> Numbers:
        return Numbers(self.items[: self.size], self.size)

    def as_list(self, start: int = 0) -> list[int]:
        return [self.at(index) for index in range(start, int(self.size))]


def no_numbers() -> Numbers:
    return Numbers(vec[i64](), 0)


def numbers(items: list[int]) -> Numbers:
    return Numbers(vec[i64]([item for item in items]), len(items))  # noqa: C416 - this form compiles to a loop
