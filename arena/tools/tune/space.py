"""The settings to search, as `--vary` gives them."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import tomli

from arena import spelling, validation
from arena.errors import InputError

MOST_SETTINGS = 50
LARGEST = 1e15
FORMS = "Write KEY=LOW:HIGH for a range, KEY=LOW:HIGH:log for one over many sizes, or KEY=A,B,C for a list."


class Range(NamedTuple):
    """Of whole numbers, if both ends are whole."""

    low: float
    high: float
    is_logarithmic: bool


Space = dict[str, Range | list[Any]]


def read(varied: Sequence[str]) -> Space:
    if not 1 <= len(varied) <= MOST_SETTINGS:
        raise InputError(f"give --vary once for each setting to search, up to {MOST_SETTINGS}. {FORMS}")
    space: Space = {}
    for spelt in varied:
        key, _, values = (part.strip() for part in spelt.partition("="))
        with validation.at(f"--vary {spelling.quote(spelt)}"):
            if not key or not values:
                raise InputError(f"this has no {'values' if key else 'key'}. {FORMS}")
            if key in space:
                raise InputError(f"{key} is given twice. Keep only one.")
            if re.search(r",\s*\w+\s*=", values) and not set("\"'{") & set(values):
                raise InputError("this has several settings. Give each a --vary of its own.")
            is_a_range = ":" in values and not set("\"'{[") & set(values)
            space[key] = _range(values.split(":")) if is_a_range else _choices(values)
    return space


def _value(spelt: str) -> Any:
    """One that is not TOML is text."""
    try:
        return tomli.loads(f"value = {spelt}")["value"]
    except (ValueError, RecursionError):
        return spelt.strip()


def _number(spelt: str) -> float:
    for kind in (int, float):
        try:
            if abs(number := kind(spelt)) <= LARGEST:
                return number
        except ValueError:
            continue
    raise InputError(f"{spelling.quote(spelt)} is no number such as 12 or 0.5, of at most 15 digits. {FORMS}")


def _range(parts: list[str]) -> Range:
    low, high, *scale = (part.strip() for part in parts)
    if [word.lower() for word in scale] not in ([], ["log"]):
        raise InputError(f"only log may follow the two ends. {FORMS}")
    found = Range(_number(low), _number(high), bool(scale))
    if found.low >= found.high:
        raise InputError("the first end must be below the second. Swap them, or widen the range.")
    if found.is_logarithmic and found.low <= 0:
        raise InputError("a log range lies above 0. Raise its first end, or leave out :log.")
    return found


def _choices(spelt: str) -> list[Any]:
    """As in a TOML list, but that words need no quotes."""
    listed = _value(spelt if spelt.startswith("[") and spelt.count("[") == 1 else f"[{spelt}]")
    if not isinstance(listed, list):
        listed = [_value(word) for word in spelt.strip("[]").split(",") if word.strip()]
    validation.plain_data(listed)
    if len(different := list({repr(value): value for value in listed}.values())) < 2:
        raise InputError(f"one value leaves nothing to search. {FORMS}")
    return different


def rounded(value: float, within: Range) -> float:
    """To a thousandth of its range, or of its own size, so that it can be read and typed."""
    size = value if within.is_logarithmic else within.high - within.low
    return min(max(round(value, 3 - math.floor(math.log10(size))), within.low), within.high)
