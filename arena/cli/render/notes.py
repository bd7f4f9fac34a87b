"""Draws what a bot noted or printed."""

from collections.abc import Iterable, Iterator

from rich.padding import Padding
from rich.text import Text

from arena.cli.terminal import out
from arena.safe_text import clean, clean_lines
from arena.store.records import Note


def _shown(value: float | str) -> str:
    return f"{value:.{15 if value.is_integer() else 6}g}" if isinstance(value, float) else str(value)


def lines_of(name: str, notes: Iterable[Note]) -> Iterator[Text]:
    for note in notes:
        values = (clean(f"{key}={_shown(value)}") for key, value in note.values.items())
        words = " ".join(filter(None, [clean_lines(note.text), *values]))
        # Every line is marked, so that a bot's words cannot pass for the referee's.
        for line in words.split("\n"):
            yield Text(f"{name} {'prints' if note.is_printed else 'notes'}: {line}", "cyan")


def show_notes(name: str, notes: Iterable[Note]) -> None:
    for line in lines_of(name, notes):
        out.print(Padding.indent(line, 4))
