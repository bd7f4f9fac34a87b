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
    return str(text)[:LONGEST_NOTE], {name[:LONGEST_VALUE]: _number_or_text(value) for name, value in kept}


def _number_or_text(value: object) -> float | str:
    """The numbers of numpy and torch count as numbers."""
    try:
        number = float(value) if isinstance(value, Real) or hasattr(value, "item") else math.nan  # type: ignore[arg-type]
    except (TypeError, ValueError, RuntimeError, OverflowError):
        number = math.nan
    return number if math.isfinite(number) and not isinstance(value, bool) else str(value)[:LONGEST_VALUE]
