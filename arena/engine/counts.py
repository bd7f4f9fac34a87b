"""The type of a game option that maps names to numbers, such as a deck list.

Pickled views refer to `arena.engine.counts.Counts`, so the class cannot be moved or renamed.
"""

from typing import Any, NoReturn


class Counts(dict[str, int]):
    """A read-only, hashable dict. It extends dict so that `json.dumps` accepts it."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Counts, (dict(self),)

    def _reject_change(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a game option is read-only. Make a copy with dict(), and change the copy.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _reject_change
