"""Arithmetic that rounds the same way on every Python version, so that a seed always produces the same games."""

from collections.abc import Iterable


def total(numbers: Iterable[float]) -> float:
    """Add from left to right. Since Python 3.12, `sum` corrects rounding errors, which changes how ties break."""
    result = 0.0
    for number in numbers:
        result += number
    return result
