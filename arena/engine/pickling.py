"""A compiled class has no way to make an object without its `__init__`, which is what pickle would do."""

from typing import Any


def with_fields(value: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """For `__reduce__`: make it from those arguments, and then set all its fields."""
    return type(value), arguments, value.__getstate__()
