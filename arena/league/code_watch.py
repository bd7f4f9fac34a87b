"""Notices a bot's code changing during a run."""

import time
from pathlib import Path

from arena.entrants import fingerprints
from arena.entrants.entrant import Entrant
from arena.errors import ArenaError
from arena.spelling import quote


class CodeWatch:
    """A bot may be started anew at any time, so an upgrade in the night would otherwise go unseen."""

    def __init__(self, entrants: tuple[Entrant, ...]) -> None:
        watched = [entrant for entrant in entrants if entrant.fingerprint != fingerprints.HOUSE]
        self._entrants = {entrant.own_files: entrant for entrant in watched if entrant.own_files}
        self._stamps: dict[tuple[str, ...], int] = {}
        self._next_look = 0.0

    def check(self) -> None:
        if (began := time.monotonic()) < self._next_look:
            return
        for files, entrant in self._entrants.items():
            paths = list(map(Path, files))
            stamps = tuple(fingerprints.stamps(paths, entrant.scope))
            is_touched = (stamp := hash(stamps)) != self._stamps.get(files)
            if is_touched and fingerprints.of_paths(paths, entrant.scope) != entrant.fingerprint:
                newest = f" Its newest file is {max(stamps)[2]}." if len(stamps) > 1 else ""
                raise ArenaError(f"the code of {quote(entrant.name)} changed during the run. Put it back.{newest}")
            self._stamps[files] = stamp
        self._next_look = began + 100 * (time.monotonic() - began)  # At most 1% of the time goes on this.
