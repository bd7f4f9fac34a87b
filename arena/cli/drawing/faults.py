"""Tells a fault to its bot's author."""

from arena.cli.terminal import out, show_output
from arena.league import diagnosis


def show_fault(words: str, kind: str = "") -> None:
    show_output(words)
    if guard := diagnosis.guard(words, kind):
        out.print(guard)
