"""The warm parents that one worker keeps, within its share of the memory."""

import os
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

from arena.errors import InputError
from arena.sandbox.warm_parent import WarmParent

VARIABLE = "ARENA_WARM_MB"
SHARE_OF_MEMORY = 0.25
MOST_PARENTS = 128
QUICK_IMPORT = 0.02
MOST_QUICK_ONES = 8


def megabytes_for(workers: int) -> float:
    """For each of the workers on this machine."""
    if chosen := os.environ.get(VARIABLE, "").strip():
        if not chosen.isdecimal() or len(chosen) > 12:
            raise InputError(f"{VARIABLE} is {chosen!r:.40}. Set it to a whole number of megabytes, or unset it.")
        return int(chosen) / workers
    return SHARE_OF_MEMORY * _memory() / 2**20 / workers


def _memory() -> int:
    """The machine's, or the least that a container or a service is held to."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    files = [Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")]
    with suppress(OSError):
        group = Path(Path("/proc/self/cgroup").read_text().rpartition("0::/")[2].strip())
        files += [Path("/sys/fs/cgroup", folder, "memory.max") for folder in (group, *group.parents)]
    for file in files:
        with suppress(OSError, ValueError):
            limits.append(int(file.read_text()))
    return min(limits)


class WarmParents:
    """A bot is known by all that its process is told, so a change to any of that is another bot."""

    def __init__(self, megabytes: float) -> None:
        self._megabytes = megabytes
        self._parents: dict[tuple[str, int], WarmParent] = {}
        self.obstacles: dict[str, str] = {}
        """For each bot that starts cold, why."""

    def find(self, bot: str, rotation: int, block: Hashable, attempt: int) -> WarmParent | None:
        """Never one that has served these deals in an earlier attempt."""
        parent = self._parents.get((bot, rotation))
        if parent and parent.seatings.setdefault(block, attempt) != attempt:
            parent.discard()
        self.trim()
        return self._parents.get((bot, rotation))

    def add(self, bot: str, rotation: int, parent: WarmParent) -> None:
        self._parents[bot, rotation] = parent

    def trim(self) -> None:
        """Those that save the least time for their memory go first. So the same ones stay, round after round."""
        for (bot, _), parent in self._parents.items():
            if parent.obstacle:
                self.obstacles[bot] = parent.obstacle
        resting = [parent for parent in self._parents.values() if not parent.is_busy and not parent.is_gone]
        resting.sort(key=lambda parent: parent.seconds / max(parent.megabytes, 1), reverse=True)
        megabytes, kept, quick = 0.0, 0, 0
        for parent in resting:
            is_quick = parent.seconds < QUICK_IMPORT
            has_room = kept < MOST_PARENTS and not (is_quick and quick >= MOST_QUICK_ONES)
            if has_room and megabytes + parent.megabytes <= self._megabytes and not parent.has_stirred():
                megabytes, kept, quick = megabytes + parent.megabytes, kept + 1, quick + is_quick
            else:
                parent.discard()
        self._parents = {key: parent for key, parent in self._parents.items() if not parent.is_gone}
