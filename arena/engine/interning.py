"""Values of which there is one object each, so that comparing and hashing them runs no Python code.

A set's order follows its hashes. Python's own hashes of objects, and of None before 3.12, are addresses, so a
bot that went through a set of such values would play other moves in every run.
"""

from numbers import Integral
from operator import attrgetter
from typing import Any
from zlib import crc32

_KNOWN: dict[tuple[Any, ...], Any] = {}


def hash_of_fields(value: object) -> int:
    """For a dataclass with a field that may be, or hold, None."""
    return hash(_without_none(tuple(vars(value).values())))


def _without_none(fields: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple([-9 if f is None else _without_none(f) if type(f) is tuple else f for f in fields])


class _Interning(type):
    def __call__(cls, *arguments: Any, **named: Any) -> Any:
        made = super().__call__(*arguments, **named)
        if cls.__hash__ is None:
            raise TypeError(f"{cls.__name__} needs @dataclass(frozen=True)")
        known = _KNOWN.setdefault((cls, *vars(made).values()), made)
        if known is made:
            for name, value in list(vars(made).items()):
                if isinstance(value, Integral) and not isinstance(value, int):  # Compiled rules refuse numpy's.
                    object.__setattr__(made, name, int(value))
            text = " ".join(map(str, (cls.__name__, *vars(made).values())))
            object.__setattr__(made, "_hasher", crc32(text.encode(errors="replace")).__index__)
        return known


class Interned(metaclass=_Interning):
    """The base of moves, which are frozen dataclasses. Each is written as its text."""

    __slots__ = ("__weakref__", "_hasher")  # Out of `vars`, which bots use to get at the fields.

    # `hash` fetches a built-in method that gives the number, which is several times quicker than calling ours.
    __hash__ = property(attrgetter("_hasher"))

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        """For a subclass with slots, which compiled rules read more quickly."""
        return {name: getattr(self, name) for name in getattr(self, "__match_args__", ())}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, name) for name in getattr(self, "__match_args__", ()))
