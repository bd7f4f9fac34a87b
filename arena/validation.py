"""Validates the values that users write in files. Each error names its key."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import Any, NoReturn

from arena import spelling
from arena.errors import InputError


@contextmanager
def at(place: object) -> Iterator[None]:
    """Prefix any InputError that is raised in the block with this place."""
    try:
        yield
    except InputError as error:
        raise error.at(place) from None


def _invalid(value: object, expected: str, hint: str = "") -> InputError:
    return InputError(f"expected {expected}, but got {spelling.quote(value)}. {hint}".rstrip())


def _invalid_number(value: object, expected: str) -> InputError:
    return _invalid(value, expected, "Write numbers without quotes." if isinstance(value, str) else "")


def toml_table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _invalid(value, "a table of keys and values")
    return value


def table_with_keys(value: object, known: Collection[str], hint: str = "", what: str = "key") -> dict[str, Any]:
    """Return the table with each key in its canonical spelling. Unknown and repeated keys are errors."""
    found: dict[str, Any] = {}
    for typed, item in toml_table(value).items():
        key = spelling.require_match(typed, known, what, hint)
        if key in found:
            raise InputError(f"{key} is given twice. Keep only one.")
        found[key] = item
    return found


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise _invalid(value, "some text in quotes")
    return value.strip()


def as_list(value: object) -> list[Any]:
    """Return a non-empty list. A single value becomes a list of one."""
    if value == []:
        raise _invalid(value, "at least one item", "Add one, or leave the key out.")
    return value if isinstance(value, list) else [value]


def text_list(value: object) -> tuple[str, ...]:
    return () if value == [] else tuple(map(text, as_list(value)))


def boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise _invalid(value, "true or false")
    return value


def as_plain_int(value: Any) -> Any:
    """Convert an integer of another type, such as NumPy's. Return a bool or any other value unchanged."""
    return value if isinstance(value, int) or not isinstance(value, Integral) else int(value)


def whole_number(value: object, least: int, most: int) -> int:
    value = as_plain_int(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if type(value) is not int or not least <= value <= most:
        raise _invalid_number(value, f"a whole number from {least:,} to {most:,}")
    return value


def positive_number(value: object, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= most:
        raise _invalid_number(value, f"a number above 0 and at most {most:,g}")
    return float(value)


def check_json_value(value: object) -> None:
    """Reject a value that cannot be sent to a bot as JSON."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            check_json_value(item)
    elif not isinstance(value, str | int | float) or (isinstance(value, float) and not math.isfinite(value)):
        raise _invalid(value, "text, a finite number, true, false, a list or a table")


def json_table(value: object) -> dict[str, Any]:
    check_json_value(toml_table(value))
    return toml_table(value)


class Keys:
    """Reads and validates the values of one TOML table. Each error is prefixed with its key."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values

    def read(self, key: str, check: Callable[[Any], Any], default: Any = None) -> Any:
        with at(key):
            return check(self.values[key]) if key in self.values else default

    def whole(self, key: str, least: int, most: int, default: int | None = None) -> Any:
        return self.read(key, lambda value: whole_number(value, least, most), default)

    def positive(self, key: str, most: float, default: float | None = None) -> Any:
        return self.read(key, lambda value: positive_number(value, most), default)

    def choice(self, key: str, among: Iterable[str], default: str | None = None, what: str = "") -> Any:
        what = what or f"choice of {key}"
        return self.read(key, lambda value: spelling.require_match(text(value), among, what), default)

    def refuse(self, key: str, message: str) -> NoReturn:
        raise InputError(f"{key}: {message}")
