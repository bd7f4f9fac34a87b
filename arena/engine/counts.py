"""The value of an option that is a table of numbers."""

from typing import Any, NoReturn


class Counts(dict[str, int]):
    """Frozen and hashable, as a view's other options are. It is a dict, so that `json.dumps` takes it."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Counts, (dict(self),)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("an option cannot be changed. Make a copy with dict()")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse
