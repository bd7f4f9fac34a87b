"""Arithmetic that rounds the same on every Python, so that a seed always gives the same games."""

from collections.abc import Iterable


def total(numbers: Iterable[float]) -> float:
    """Adds from left to right. From Python 3.12, `sum` corrects its rounding, and breaks ties otherwise."""
    result = 0.0
    for number in numbers:
        result += number
    return result
