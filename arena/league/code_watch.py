"""Stops a run if a bot's code, dependencies or readable files change while it plays."""

import time
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path

from arena.entrants.entrant import Entrant
from arena.entrants.files import fingerprints
from arena.entrants.kinds.installed import HOUSE
from arena.errors import ArenaError
from arena.league import bot_inputs
from arena.league.bot_inputs import BotInputs, InputReader
from arena.spelling import quote


class CodeWatch:
    """A bot may be restarted at any time, so without this an upgrade in the night would go unnoticed."""

    def __init__(
        self, entrants: Sequence[Entrant], inputs: Mapping[str, BotInputs], secrets: Sequence[str]
    ) -> None:
        self._entrants = [entrant for entrant in entrants if not entrant.fingerprint.startswith(HOUSE)]
        self._inputs, self._secrets = inputs, secrets
        self._stamps: dict[Hashable, int] = {}
        self._next_check = 0.0

    def check(self) -> None:
        if (began := time.monotonic()) < self._next_check:
            return
        reader = InputReader(self._secrets)
        for entrant in self._entrants:
            self._check_code(entrant)
            self._check_inputs(entrant, reader)
        self._next_check = began + 100 * (time.monotonic() - began)  # At most 1% of the time goes on this.

    def _has_new_stamps(self, key: Hashable, stamps: Iterable[object]) -> bool:
        before, self._stamps[key] = self._stamps.get(key), hash(tuple(stamps))
        return before != self._stamps[key]

    def _check_code(self, entrant: Entrant) -> None:
        paths = list(map(Path, entrant.own_files))
        stamps = list(fingerprints.file_stamps(paths, entrant.file_filter))
        was_modified = paths and self._has_new_stamps(entrant.own_files, stamps)
        if was_modified and fingerprints.hash_paths(paths, entrant.file_filter) != entrant.fingerprint:
            newest = f" Its newest file is {max(stamps)[2]}." if len(stamps) > 1 else ""
            raise ArenaError(f"the code of {quote(entrant.name)} changed during the run. Put it back.{newest}")

    def _check_inputs(self, entrant: Entrant, reader: InputReader) -> None:
        inputs = self._inputs.get(entrant.name)
        if not inputs or not inputs.paths:
            return
        if self._has_new_stamps(entrant.name, fingerprints.file_stamps(inputs.paths, reader.scope)):
            before, now = inputs.fingerprints, reader.read(entrant).fingerprints
            for key in bot_inputs.changed_keys(before, now):
                change = bot_inputs.describe_change(entrant.name, key, before, now)
                raise ArenaError(f"{change} during the run. Undo that.")
