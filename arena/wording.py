"""Formats numbers and lists, for both the terminal and the site."""

import itertools
import math
from collections.abc import Collection, Iterable

MIN_RATING_SPAN = 6
"""A bot that is rated this much higher wins about five games in six."""


def percent(value: float, low: float, high: float, *_: object) -> str:
    """Format a share and its interval, as percentages. It accepts an unpacked `Estimate`."""
    return f"{value:z.1%} ({low * 100:z.1f}{' to ' if round(low * 100, 1) < 0 else '–'}{high * 100:z.1f})"


def percentage_points(change: float) -> str:
    """Format a change in a proportion as signed percentage points."""
    return f"{round(change * 100, 1) + 0.0:+.1f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1e3:.3g} ms"
    if seconds < 90:
        return f"{seconds:.{0 if seconds >= 10 else 1}f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def score(total: float) -> str:
    """Format a match score, in which a draw counts as a half."""
    return f"{total:,.1f}".removesuffix(".0")


def points(total: float) -> str:
    """Format Swiss points, which may be thirds."""
    return f"{round(total, 2):g}"


def axis_ticks(low: float, high: float, max_ticks: int = 6) -> list[int]:
    """Return round whole numbers from `low` to `high`, in steps of 1, 2 or 5 times a power of ten."""
    sizes = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    step = next(size for size in sizes if (high - low) / size < max_ticks)
    return list(range(math.ceil(low / step) * step, math.floor(high) + 1, step))


def join_with_and(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def rating_axis(ratings: Collection[float]) -> tuple[int, int]:
    """Return the ends of an axis for those ratings. It is never so short that noise looks like a large change."""
    margin = max((MIN_RATING_SPAN - (max(ratings) - min(ratings))) / 2, 0.1)
    return math.floor(min(ratings) - margin), math.ceil(max(ratings) + margin)
