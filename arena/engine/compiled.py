"""Which build this is."""

from arena.engine import numbers


def is_compiled() -> bool:
    return not numbers.__file__.endswith(".py")
