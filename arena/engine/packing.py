"""Writes a table as bytes and reads it back."""

from librt.strings import BytesWriter
from mypy_extensions import i64, u8


class Writer:
    def __init__(self) -> None:
        self.data = BytesWriter()

    def byte(self, number: i64) -> None:
        self.data.append(u8(number))

    def number(self, number: i64) -> None:
        """Seven bits to a byte; the eighth says that more follow."""
        while number > 127:
            self.byte(number & 127 | 128)
            number >>= 7
        self.byte(number)

    def several(self, items: list[int]) -> None:
        for item in items:
            self.byte(item)

    def counted(self, items: list[int]) -> None:
        self.byte(len(items))
        self.several(items)


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0

    def byte(self) -> i64:
        self.position += 1
        return self.data[self.position - 1]

    def number(self) -> i64:
        low = self.byte()
        return low if low < 128 else low & 127 | self.number() << 7

    def several(self, count: i64) -> list[int]:
        return [self.byte() for _ in range(count)]

    def counted(self) -> list[int]:
        return self.several(self.byte())
