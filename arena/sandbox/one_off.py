"""Runs one command to completion in the sandbox, such as a step of a package build."""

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
from arena.sandbox import restrictions, usage
from arena.sandbox.linux import syscalls
from arena.time_budget import TimeBudget

MAX_FILE_BYTES = 4 << 30
MAX_MEMORY_BYTES = 8 << 30  # For each process.
OUTPUT_KEPT = 8000


class CommandSandbox(NamedTuple):
    readable: restrictions.ReadablePaths
    writable: list[str]
    runs_untrusted_code: bool
    """If False, only file access is restricted. The command can then make a file executable, which no bot can."""


class CommandKilled(MachineError):
    """A command got a signal that usually comes from outside."""


def run(
    command: Sequence[str],
    folder: Path,
    variables: Mapping[str, str],
    sandbox: CommandSandbox | None,
    budget: TimeBudget,
) -> tuple[int | None, str]:
    """Return the exit status, which is None if the time ran out, and the end of the output."""
    request = json.dumps([os.getpid(), command, str(folder), dict(variables), sandbox]).encode()
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as output:
        stdin.write(request)
        stdin.seek(0)
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=stdin,
            stdout=output,
            stderr=output,
            start_new_session=True,
        ) as process:
            try:
                budget.communicate(process, usage.TreeRunQueueTimer(process.pid).seconds_since_last_call)
                status = process.returncode
            finally:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
        output.seek(max(output.seek(0, os.SEEK_END) - OUTPUT_KEPT, 0))
        return status, output.read().decode(errors="replace")


def raise_if_killed(status: int, what: str) -> None:
    """Raise if the command died of a signal that a person or the system sends. A crash causes other signals."""
    if -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        name = signal.Signals(-status).name
        raise CommandKilled(f"{what} was killed by {name}. Check that the machine has enough memory.")


def _exec_command() -> None:
    parent, command, folder, variables, sandbox = json.load(sys.stdin)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    syscalls.die_with_parent(parent)
    os.chdir(folder)
    if sandbox:
        readable, writable, runs_untrusted_code = sandbox
        for kind, limit in ((resource.RLIMIT_FSIZE, MAX_FILE_BYTES), (resource.RLIMIT_DATA, MAX_MEMORY_BYTES)):
            with suppress(ValueError):  # The limit is lower already.
                resource.setrlimit(kind, (limit, limit))
        paths, is_trusted = restrictions.ReadablePaths(*readable), not runs_untrusted_code
        restrictions.enter_sandbox(paths, writable, network=True, files_only=is_trusted, allow_locks=True)
    os.execve(command[0], command, variables)


if __name__ == "__main__":
    _exec_command()
