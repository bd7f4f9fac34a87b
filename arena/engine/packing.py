"""A minimal binary format for the messages between the referee and a Python bot."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, mypyc_attr, u8

from arena.engine.numbers import IntList, empty_int_list


@final
@mypyc_attr(acyclic=True)
class BinaryWriter:
    def __init__(self) -> None:
        self._data: Final = BytesWriter()

    def byte(self, number: i64) -> None:
        self._data.append(u8(number))

    def flag(self, is_set: bool) -> None:
        self.byte(1 if is_set else 0)

    def number(self, number: i64) -> None:
        """Write a non-negative integer, seven bits to a byte. The eighth bit means that more bytes follow."""
        while number > 127:
            self.byte(number & 127 | 128)
            number >>= 7
        self.byte(number)

    def byte_list(self, items: list[int]) -> None:
        for item in items:
            self.byte(item)

    def sized_byte_list(self, items: list[int]) -> None:
        self.byte(len(items))
        self.byte_list(items)

    def number_list(self, items: IntList) -> None:
        self.number(items.size)
        for index in range(items.size):
            self.number(items.at(index))

    def rest(self, data: bytes) -> None:
        """Write bytes with no length prefix. They must be the last part of the message."""
        self._data.write(data)

    def size(self) -> i64:
        return len(self._data)

    def overwrite(self, position: i64, number: i64) -> None:
        self._data[position] = u8(number)

    def value(self) -> bytes:
        return self._data.getvalue()


@final
@mypyc_attr(acyclic=True)
class BinaryReader:
    def __init__(self, data: bytes, position: i64 = 0) -> None:
        self._data: Final = data
        self._position = position

    def byte(self) -> i64:
        self._position += 1
        return self._data[self._position - 1]

    def flag(self) -> bool:
        return self.byte() != 0

    def number(self) -> i64:
        low = self.byte()
        return low if low < 128 else low & 127 | self.number() << 7

    def byte_list(self, count: i64) -> list[int]:
        return [self.byte() for _ in range(count)]

    def sized_byte_list(self) -> list[int]:
        return self.byte_list(self.byte())

    def number_list(self) -> IntList:
        count = self.number()
        items = empty_int_list(capacity=count)
        for _ in range(count):
            items.add(self.number())
        return items

    def rest(self) -> bytes:
        return self._data[self._position :]
