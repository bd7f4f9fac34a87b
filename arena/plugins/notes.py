"""What `Bot.note` does with a note."""

import math
from collections.abc import Callable, Mapping
from numbers import Real

LONGEST_NOTE = 500
MOST_VALUES = 8
LONGEST_VALUE = 30

Values = dict[str, float | str]
listeners: list[Callable[[str, Values], None]] = []
"""Outside a league and a debugger there is none, and a note goes nowhere."""


def within_limits(text: object, values: Mapping[str, object]) -> tuple[str, Values]:
    kept = list(values.items())[:MOST_VALUES]
    return _cut(text, LONGEST_NOTE), {_cut(name, LONGEST_VALUE): _number_or_text(value) for name, value in kept}


def _cut(value: object, longest: int) -> str:
    return text if len(text := str(value)) <= longest else text[: longest - 3] + "..."


def _number_or_text(value: object) -> float | str:
    """The numbers of numpy and torch count as numbers."""
    try:
        plain = value.item() if hasattr(value, "item") else value
        number = float(plain) if isinstance(plain, Real) else math.nan
    except (TypeError, ValueError, RuntimeError, OverflowError):
        number = math.nan
    return number if math.isfinite(number) and not isinstance(value, bool) else _cut(value, LONGEST_VALUE)
