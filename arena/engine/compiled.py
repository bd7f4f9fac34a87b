"""Reports whether the rules were compiled with mypyc (see setup.py) or run as plain Python."""

from arena.engine import numbers


def is_compiled() -> bool:
    return not numbers.__file__.endswith(".py")
