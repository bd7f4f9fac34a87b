"""A bot's scratch folder: its share of the room that is really there, and whether it keeps to that."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

MOST_FILES = 10_000
SHARED = 0.75  # Of the free room. The rest is for other programs, and for what a bot writes between two looks.
BOOKKEEPING = 1 << 17  # A file takes a little more of the disk than it holds.


class Room(NamedTuple):
    megabytes: int = 2**20
    files: int = MOST_FILES
    is_short: bool = False
    """Whether it is the machine that sets the limit, and not the league."""

    def within(self, memory_mb: int) -> "Room":
        return Room(
            min(self.megabytes, memory_mb), self.files, self.megabytes < memory_mb or self.files < MOST_FILES
        )

    @property
    def excess(self) -> str:
        """The words of the fault. They give no size that depends on what the disk happens to hold."""
        limit = "its share of a small disk" if self.is_short else f"{self.megabytes} MB or {self.files} files"
        return f"kept more than {limit} in its scratch folder"


def share(bots_at_once: int) -> Room:
    """Give the number that the cores can hold, and not the workers, which must make no difference to a game."""
    disk = os.statvfs(tempfile.gettempdir())
    megabytes = int(SHARED * disk.f_bavail * disk.f_frsize / bots_at_once) >> 20
    files = int(SHARED * disk.f_favail / bots_at_once) if disk.f_files else MOST_FILES  # Btrfs counts none.
    return Room(max(megabytes, 1), min(max(files, 10), MOST_FILES))


def remarks(room: Room) -> Iterator[str]:
    """For whoever runs the bots."""
    chosen, used = os.environ.get("TMPDIR"), tempfile.gettempdir()
    if chosen and os.path.abspath(chosen) != used:
        yield f"TMPDIR is {chosen}, which is missing, full or read-only, so the bots' scratch folders go in {used}."
    if room.is_short:
        yield (
            f"The temporary folder has room for {room.megabytes:,} MB in {room.files:,} files for each bot. "
            "Set TMPDIR to a folder on a larger disk to give them more."
        )


def is_full(folder: str) -> bool:
    disk = os.statvfs(folder)
    return disk.f_bavail * disk.f_frsize < 1 << 20 or (disk.f_files > 0 and disk.f_favail < 3)


def _named_files(folder: str) -> Iterator[os.stat_result]:
    waiting = [folder]
    while waiting:
        with suppress(FileNotFoundError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)


def _nameless_files(family: Iterable[int]) -> Iterable[os.stat_result]:
    """Those that are open and deleted, as `tempfile.TemporaryFile` makes them."""
    found = {}
    for pid in family:
        with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as entries:
            for entry in entries:
                with suppress(OSError):
                    about = entry.stat()
                    if stat.S_ISREG(about.st_mode) and about.st_nlink == 0:
                        found[about.st_ino] = about
    return found.values()


def is_over(room: Room, folder: str, family: Iterable[int]) -> bool:
    size = 0
    try:
        for count, about in enumerate(chain(_named_files(folder), _nameless_files(family)), 1):
            size += about.st_blocks * 512
            if size > (room.megabytes << 20) + BOOKKEEPING or count > room.files:
                return True
    except OSError:
        return True  # A folder that cannot be measured could hide anything.
    return False


def any_is_over(room: Room, parent: str) -> bool:
    """Of one worker's bots, whose folders are named for their processes."""
    return any(
        is_over(room, os.path.join(parent, pid), [int(pid)]) for pid in os.listdir(parent) if pid.isdecimal()
    )


Listing = dict[str, tuple[int, int, int]]


def _entries(folder: str) -> Iterator[tuple[str, int, os.stat_result]]:
    """Each one's path, its folder's handle and itself. No link is followed, even one that appears meanwhile."""

    def stop(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    for parent, folders, files, handle in os.fwalk(folder, onerror=stop):
        for name in [*folders, *files]:
            yield os.path.join(parent, name), handle, os.stat(name, dir_fd=handle, follow_symlinks=False)


def _mark(about: os.stat_result) -> tuple[int, int, int]:
    return (about.st_ino, 0, 0) if stat.S_ISDIR(about.st_mode) else (about.st_ino, about.st_ctime_ns, about.st_size)


def listing(folder: str) -> Listing:
    """For `restore`. It is empty if the folder cannot be read."""
    try:
        return {path: _mark(about) for path, _, about in _entries(folder)}
    except (OSError, RecursionError):
        return {}


def restore(folder: str, before: Listing) -> bool:
    """Takes out all that is new. False if that does not make it as it was."""
    kept = {}
    try:
        for path, handle, about in _entries(folder):
            if path in before:
                kept[path] = _mark(about)
            else:
                remove = shutil.rmtree if stat.S_ISDIR(about.st_mode) else os.unlink
                remove(os.path.basename(path), dir_fd=handle)
    except (OSError, RecursionError):
        return False
    return kept == before
