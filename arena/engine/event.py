"""The Event class for plugin games, and what the built-in games' own event classes share.

Pickled events refer to `arena.engine.event.Event`, so the class cannot be moved or renamed.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

SEAT_NAMES = ("Seat 0", "Seat 1", "Seat 2", "Seat 3")


@dataclass(frozen=True)
class Event:
    """An entry in a game's history."""

    kind: str
    seat: int
    """The seat that acted."""
    text: str
    """A sentence, in which @0 stands for the name of seat 0, and so on."""

    def to_text(self, names: tuple[str, ...] = SEAT_NAMES) -> str:
        return with_names(self.text, names)

    __str__ = to_text


def with_names(text: str, names: Sequence[str]) -> str:
    """Replace @0 with the name of seat 0, and so on."""
    return re.sub(f"@([0-{len(names) - 1}])", lambda match: names[int(match[1])], text)


def hash_of_fields(value: object) -> int:
    """Hash a dataclass whose fields may contain None, with the same result in every run.

    Before Python 3.12, the hash of None is its address, so a set of such values would change its order.
    """
    return hash(_without_none(tuple(vars(value).values())))


def _without_none(fields: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple([-9 if f is None else _without_none(f) if type(f) is tuple else f for f in fields])
