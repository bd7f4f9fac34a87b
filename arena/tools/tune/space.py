"""Parses `--vary`, which gives the settings to search and their possible values."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import tomli

from arena import spelling, validation
from arena.errors import InputError

MAX_SETTINGS = 50
MAX_NUMBER = 1e15
SYNTAX = "Write KEY=LOW:HIGH for a range, KEY=LOW:HIGH:log for a logarithmic one, or KEY=A,B,C for a list."


class Range(NamedTuple):
    """A range of values. If both ends are integers, so are the values."""

    low: float
    high: float
    is_logarithmic: bool


Space = dict[str, Range | list[Any]]


def parse_space(varied: Sequence[str]) -> Space:
    if not 1 <= len(varied) <= MAX_SETTINGS:
        raise InputError(f"give --vary once for each setting to search, up to {MAX_SETTINGS}. {SYNTAX}")
    space: Space = {}
    for text in varied:
        key, _, values = (part.strip() for part in text.partition("="))
        with validation.at(f"--vary {spelling.quote(text)}"):
            if not key or not values:
                raise InputError(f"this has no {'values' if key else 'key'}. {SYNTAX}")
            if key in space:
                raise InputError(f"{key} is given twice. Keep only one.")
            if re.search(r",\s*\w+\s*=", values) and not set("\"'{") & set(values):
                raise InputError("this has several settings. Give each a --vary of its own.")
            is_a_range = ":" in values and not set("\"'{[") & set(values)
            space[key] = _range(values.split(":")) if is_a_range else _choices(values)
    return space


def _value(text: str) -> Any:
    """Parse a TOML value. Anything else counts as a string."""
    try:
        return tomli.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text.strip()


def _number(text: str) -> float:
    for kind in (int, float):
        try:
            if abs(number := kind(text)) <= MAX_NUMBER:
                return number
        except ValueError:
            continue
    raise InputError(f"{spelling.quote(text)} is not a number such as 12 or 0.5, with at most 15 digits. {SYNTAX}")


def _range(parts: list[str]) -> Range:
    low, high, *scale = (part.strip() for part in parts)
    if [word.lower() for word in scale] not in ([], ["log"]):
        raise InputError(f"only log may follow the two ends. {SYNTAX}")
    found = Range(_number(low), _number(high), bool(scale))
    if found.low >= found.high:
        raise InputError("the first end must be below the second. Swap them, or widen the range.")
    if found.is_logarithmic and found.low <= 0:
        raise InputError("a log range lies above 0. Raise its first end, or leave out :log.")
    return found


def _choices(text: str) -> list[Any]:
    """Parse a TOML list in which words need no quotes."""
    listed = _value(text if text.startswith("[") and text.count("[") == 1 else f"[{text}]")
    if not isinstance(listed, list):
        listed = [_value(word) for word in text.strip("[]").split(",") if word.strip()]
    validation.check_json_value(listed)
    if len(different := list({repr(value): value for value in listed}.values())) < 2:
        raise InputError(f"one value leaves nothing to search. {SYNTAX}")
    return different


def rounded(value: float, within: Range) -> float:
    """Round to a thousandth of the range, or of the value on a log scale, so that it is easy to type."""
    size = value if within.is_logarithmic else within.high - within.low
    return min(max(round(value, 3 - math.floor(math.log10(size))), within.low), within.high)
