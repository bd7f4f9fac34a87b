"""One rotation of one block of deals, which no process may meet twice."""

from collections.abc import Hashable
from itertools import count
from typing import NamedTuple

_ATTEMPTS = count()


class Seating(NamedTuple):
    rotation: int
    block: Hashable
    """None where there are no deals."""
    attempt: int


def new_attempt(rotation: int, block: Hashable) -> Seating:
    return Seating(rotation, block, next(_ATTEMPTS) if block else 0)
