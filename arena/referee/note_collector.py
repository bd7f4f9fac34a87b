"""Collects one bot's notes and printed output during one game, up to a size limit."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

from arena.plugins.bot import NoteValues, truncate_note
from arena.sandbox.logs import INTERNAL_LINES, NOTE, NOTE_MARK
from arena.store.records import Note

MAX_CHARACTERS_PER_GAME = 20_000
MIN_NOTE_COST = 20
MAX_PRINT_LENGTH = 2000
LIMIT_NOTE = Note(f"[the rest is cut: a game's limit is {MAX_CHARACTERS_PER_GAME:,} characters]", {}, True)


def send(text: str, values: NoteValues) -> None:
    """Write a note to stderr. This runs in a Python bot's own process."""
    line = json.dumps([text, values], ensure_ascii=False).encode(errors="replace")
    with suppress(OSError):
        os.write(2, NOTE_MARK + line + b"\n")


class NoteCollector:
    def __init__(self) -> None:
        self.is_full = False
        self._characters_left = MAX_CHARACTERS_PER_GAME

    def read(self, output: bytes, reply_note: object) -> list[Note]:
        """Return the notes in one decision's output, and in the `note` field of a command bot's answer."""
        kept: list[Note] = []
        for note in (*_notes_in(output), *_notes_in_reply(reply_note)):
            self._characters_left -= max(len(note.text) + len(str(note.values)), MIN_NOTE_COST)
            if self._characters_left < 0:
                self.is_full = True
                return [*kept, LIMIT_NOTE]
            kept.append(note)
        return kept


def _notes_in(output: bytes) -> Iterator[Note]:
    for index, part in enumerate(NOTE.split(output)):
        text = part.decode(errors="replace")
        if index % 2:
            # Ignore output that starts like a note but is not valid JSON.
            with suppress(ValueError, TypeError, AttributeError, RecursionError):
                yield Note(*truncate_note(*json.loads(text)), is_printed=False)
        elif printed := INTERNAL_LINES.sub("", text).strip("\n").rstrip():
            shown = printed if len(printed) <= MAX_PRINT_LENGTH else f"{printed[:MAX_PRINT_LENGTH]} [...]"
            yield Note(shown, {}, is_printed=True)


def _notes_in_reply(note: object) -> Iterator[Note]:
    if isinstance(note, dict):
        values = {name: value for name, value in note.items() if name != "text"}
        yield Note(*truncate_note(note.get("text", ""), values), is_printed=False)
    elif note is not None:
        yield Note(*truncate_note(note, {}), is_printed=False)
