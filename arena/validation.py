"""Checks the values that people type in a file, so that each error names its key."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

from arena import spelling
from arena.errors import InputError


@contextmanager
def at(place: object) -> Iterator[None]:
    """Puts the place in front of any error."""
    try:
        yield
    except InputError as error:
        raise error.at(place) from None


def _wrong(value: object, wanted: str) -> InputError:
    return InputError(f"{spelling.quote(value)} will not do here. Give {wanted}.")


def section(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _wrong(value, "a table of keys and values")
    return value


def keyed(value: object, known: Collection[str], way_out: str = "", what: str = "key") -> dict[str, Any]:
    """The table, with each key in its proper spelling."""
    found: dict[str, Any] = {}
    for spelt, item in section(value).items():
        key = spelling.choose(spelt, known, what, way_out)
        if key in found:
            raise InputError(f"{key} is given twice. Keep only one.")
        found[key] = item
    return found


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise _wrong(value, "some text in quotes")
    return value.strip()


def several(value: object) -> list[Any]:
    """A list, or one thing where a list belongs."""
    if value == []:
        raise _wrong(value, "at least one, or leave the key out")
    return value if isinstance(value, list) else [value]


def texts(value: object) -> tuple[str, ...]:
    return () if value == [] else tuple(map(text, several(value)))


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise _wrong(value, "true or false")
    return value


def whole(value: object, least: int, most: int) -> int:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if type(value) is not int or not least <= value <= most:
        raise _wrong(value, f"a whole number from {least:,} to {most:,}, without quotes")
    return value


def positive(value: object, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= most:
        raise _wrong(value, f"a number above 0 and at most {most:,g}, without quotes")
    return float(value)


def plain_data(value: object) -> None:
    """Refuses what JSON cannot carry to a bot."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            plain_data(item)
    elif not isinstance(value, str | int | float) or (isinstance(value, float) and not math.isfinite(value)):
        raise _wrong(value, "text, a finite number, true, false, a list or a table")


def plain_table(value: object) -> dict[str, Any]:
    plain_data(section(value))
    return section(value)


class Keys:
    """One table of a file. An error in a value is told with its key."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values

    def read(self, key: str, check: Callable[[Any], Any], default: Any = None) -> Any:
        with at(key):
            return check(self.values[key]) if key in self.values else default

    def whole(self, key: str, least: int, most: int, default: int | None = None) -> Any:
        return self.read(key, lambda value: whole(value, least, most), default)

    def positive(self, key: str, most: float, default: float | None = None) -> Any:
        return self.read(key, lambda value: positive(value, most), default)

    def choice(self, key: str, among: Iterable[str], default: str | None = None, what: str = "") -> Any:
        return self.read(
            key, lambda value: spelling.choose(text(value), among, what or f"choice of {key}"), default
        )

    def refuse(self, key: str, cause_and_way_out: str) -> NoReturn:
        raise InputError(f"{key}: {cause_and_way_out}")
