"""Tells a fault to its bot's author."""

from arena.checking import diagnosis
from arena.cli.terminal import out, show_output


def show_fault(words: str, kind: str = "") -> None:
    show_output(words)
    if guard := diagnosis.guard(words, kind):
        out.print(guard)
