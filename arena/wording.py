"""Numbers in words, the same in a terminal and on a page."""

import itertools
import math


def percent(value: float, low: float, high: float, *_: object) -> str:
    return f"{value:.1%} ({low * 100:.1f}{' to ' if low < 0 else '–'}{high * 100:.1f})"


def points(change: float) -> str:
    """Of a share, with its sign."""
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
    """Of a match, in which a draw is a half."""
    return f"{total:,.1f}".removesuffix(".0")


def round_steps(low: float, high: float, most: int = 6) -> list[int]:
    """For an axis: whole numbers between those, in steps of 1, 2 or 5 and some noughts."""
    sizes = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    step = next(size for size in sizes if (high - low) / size < most)
    return list(range(math.ceil(low / step) * step, math.floor(high) + 1, step))
