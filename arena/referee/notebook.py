"""One bot's notes and prints in one game, within the cap."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

from arena.plugins.notes import Values, within_limits
from arena.sandbox.logs import NOT_THE_BOTS, NOTE, NOTE_MARK
from arena.store.records import Note

CHARACTERS_A_GAME = 20_000
LEAST_COST = 20
LONGEST_PRINT = 2000
FULL = Note(f"[no more is kept of this game: the cap is {CHARACTERS_A_GAME:,} characters]", {}, True)


def send(text: str, values: Values) -> None:
    """In a Python bot's own process."""
    line = json.dumps([text, values], ensure_ascii=False).encode(errors="replace")
    with suppress(OSError):
        os.write(2, NOTE_MARK + line + b"\n")


class Notebook:
    def __init__(self) -> None:
        self.is_full = False
        self._room = CHARACTERS_A_GAME

    def read(self, output: bytes, answered: object) -> list[Note]:
        """From one decision's output, and the `note` of a command's answer."""
        kept: list[Note] = []
        for note in (*_notes_in(output), *_notes_of_an_answer(answered)):
            self._room -= max(len(note.text) + len(str(note.values)), LEAST_COST)
            if self._room < 0:
                self.is_full = True
                return [*kept, FULL]
            kept.append(note)
        return kept


def _notes_in(output: bytes) -> Iterator[Note]:
    for index, part in enumerate(NOTE.split(output)):
        text = part.decode(errors="replace")
        if index % 2:
            with suppress(ValueError, TypeError, AttributeError, RecursionError):  # It only looked like one.
                yield Note(*within_limits(*json.loads(text)), is_printed=False)
        elif printed := NOT_THE_BOTS.sub("", text).strip("\n").rstrip():
            yield Note(printed if len(printed) <= LONGEST_PRINT else f"{printed[:LONGEST_PRINT]} [...]", {}, True)


def _notes_of_an_answer(note: object) -> Iterator[Note]:
    if isinstance(note, dict):
        values = {name: value for name, value in note.items() if name != "text"}
        yield Note(*within_limits(note.get("text", ""), values), is_printed=False)
    elif note is not None:
        yield Note(*within_limits(note, {}), is_printed=False)
