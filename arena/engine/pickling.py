"""A compiled class has no way to make an object without its `__init__`, which is what pickle would do."""

from typing import Any


def with_fields(value: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """For `__reduce__`: make it from those arguments, and then set its other fields."""
    fields = value.__getstate__()
    others = {name: field for name, field in fields.items() if not _is_among(field, arguments)}
    return type(value), arguments, others


def _is_among(field: object, arguments: tuple[Any, ...]) -> bool:
    return not isinstance(field, int) and any(field is argument for argument in arguments)
