"""The errors that users see. Each message says where the problem is, what it is, and how to fix it."""

import errno
from collections.abc import Callable
from typing import Self

from arena.safe_text import without_credentials

FREE_DISK_SPACE = "Free some disk space."
MACHINE_FAILURES = {
    errno.ENOSPC: FREE_DISK_SPACE,
    errno.EDQUOT: FREE_DISK_SPACE,
    errno.EROFS: "Use a writable disk.",
    errno.EIO: "Check the disk.",
    errno.ESTALE: "Check the disk.",
    errno.ENOMEM: "Free some memory.",
    errno.EAGAIN: "Raise the limit on processes, `ulimit -u`.",
    errno.EMFILE: "Raise the limit on open files, `ulimit -n`.",
    errno.ENFILE: "Close some programs.",
}
"""System errors that are caused by the machine and not by a particular file, with the fix for each."""


class ArenaError(Exception):
    """A check or a run failed."""

    exit_status = 1

    def __init__(self, *parts: object) -> None:
        """Remove credentials from the message, which often quotes a URL."""
        super().__init__(*(without_credentials(part) if isinstance(part, str) else part for part in parts))


class InputError(ArenaError, ValueError):
    """An argument, a file or another input from the user is invalid."""

    exit_status = 2

    def __init__(self, problem: str, places: tuple[str, ...] = ()) -> None:
        """`places` say where the problem is, from the outside in: a file, then a key in that file."""
        self.problem, self.places = without_credentials(problem), places
        super().__init__(": ".join([*places, problem]))

    def at(self, place: object) -> Self:
        """Return this error with one more place in front. An index such as `[2]` is joined to that place."""
        if self.places and self.places[0].startswith("["):
            return type(self)(self.problem, (f"{place}{self.places[0]}", *self.places[1:]))
        return type(self)(self.problem, (str(place), *self.places))


class StdinUnavailable(OSError):
    """A Python bot tried to read from the keyboard. This is raised in the bot's own process."""


class MachineError(ArenaError):
    """The machine failed, through no fault of any bot. The same work may succeed later."""


def find_machine_error(error: BaseException | None) -> MachineError | None:
    """Return the failure of the machine that led to `error`, if there was one."""
    while error:
        if isinstance(error, MachineError):
            return error
        if isinstance(error, OSError) and error.errno in MACHINE_FAILURES:
            place = f"{error.filename}: " if error.filename else ""
            return MachineError(f"{place}{error.strerror}. {MACHINE_FAILURES[error.errno]}")
        error = error.__context__
    return None


Say = Callable[[str], None]


class InstallError(InputError):
    """A submission could not be fetched, unpacked or installed. The message must be a full sentence."""


class BuildFailed(InstallError):
    """The package's own build code failed, or ran out of time. The same files would fail again."""
