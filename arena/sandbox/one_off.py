"""Runs one command to its end behind the guards, as for a build."""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.errors import MachineError
from arena.sandbox import confinement, usage
from arena.sandbox.linux import syscalls
from arena.time_budget import Budget

LARGEST_FILE = 4 << 30
MOST_MEMORY = 8 << 30  # For each process.
OUTPUT_KEPT = 8000


class Guards(NamedTuple):
    readable: confinement.Readable
    writable: list[str]
    runs_strangers: bool
    """If not, only its files are guarded. It can then make a file executable, which no bot can."""


class Killed(MachineError):
    """A command got a signal that usually comes from outside."""


def run(
    command: Sequence[str], folder: Path, variables: Mapping[str, str], guards: Guards | None, budget: Budget
) -> tuple[int | None, str]:
    """Gives the exit status, which is None if the time ran out, and the end of the output."""
    orders = json.dumps([os.getpid(), command, str(folder), dict(variables), guards]).encode()
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as output:
        stdin.write(orders)
        stdin.seek(0)
        starter = [sys.executable, "-P", "-m", __name__]
        streams = {"stdin": stdin, "stdout": output, "stderr": output}
        with subprocess.Popen(starter, start_new_session=True, **streams) as process:  # type: ignore[call-overload]
            try:
                budget.communicate(process, usage.TreeQueueing(process.pid).since_last_asked)
                status = process.returncode
            finally:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
        output.seek(max(output.seek(0, os.SEEK_END) - OUTPUT_KEPT, 0))
        return status, output.read().decode(errors="replace")


def raise_if_killed(status: int, what: str) -> None:
    """These signals come from a person or from the system. A command that crashes dies of another."""
    if -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        raise Killed(
            f"{what} was killed by {signal.Signals(-status).name}. Check that the machine has enough memory."
        )


def _become_the_command() -> None:
    parent, command, folder, variables, guards = json.load(sys.stdin)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    syscalls.die_with_parent(parent)
    os.chdir(folder)
    if guards:
        readable, writable, runs_strangers = guards
        for kind, most in ((resource.RLIMIT_FSIZE, LARGEST_FILE), (resource.RLIMIT_DATA, MOST_MEMORY)):
            with suppress(ValueError):  # The limit is lower already.
                resource.setrlimit(kind, (most, most))
        confinement.confine(
            confinement.Readable(*readable), writable, network=True, only_files=not runs_strangers, locks_files=True
        )
    os.execve(command[0], command, variables)


if __name__ == "__main__":
    _become_the_command()
