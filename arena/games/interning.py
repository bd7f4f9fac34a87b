"""Values of which there is one object each, so that comparing and hashing them runs no Python code."""

from typing import Any

_KNOWN: dict[tuple[Any, ...], Any] = {}


class _Interning(type):
    def __call__(cls, *arguments: Any, **named: Any) -> Any:
        made = super().__call__(*arguments, **named)
        return _KNOWN.setdefault((cls, *vars(made).values()), made)


class Interned(metaclass=_Interning):
    """The base of cards and moves, which are frozen dataclasses with `eq=False`. Each is written as its text."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, name) for name in getattr(self, "__match_args__", ()))
