"""Draws what a bot noted or printed."""

from collections.abc import Iterable

from rich.padding import Padding
from rich.text import Text

from arena.cli.terminal import clean, clean_lines, out
from arena.store.records import Note


def show_notes(name: str, notes: Iterable[Note]) -> None:
    for note in notes:
        values = (
            f"{clean(key)}={value:.6g}" if isinstance(value, float) else clean(f"{key}={value}")
            for key, value in note.values.items()
        )
        words = " ".join(filter(None, [clean_lines(note.text), *values]))
        # Every line is marked, so that a bot's words cannot pass for the referee's.
        for line in words.split("\n"):
            text = Text(f"{name} {'prints' if note.is_printed else 'notes'}: {line}", "cyan")
            out.print(Padding.indent(text, 4))
