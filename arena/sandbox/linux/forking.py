"""Checks from outside whether a bot's process can be forked safely, and runs the fork loop inside that process."""

import builtins
import gc
import io
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial, update_wrapper
from pathlib import Path
from typing import Any

from arena.paths import is_within
from arena.sandbox.backend import INBOX, OUTBOX
from arena.sandbox.linux import landlock, syscalls, usage
from arena.sandbox.linux.spawner import COLD_START_STATUS, CONTROL

STATELESS_FILES = (os.devnull, "/dev/urandom", "/dev/random")


def park(scratch: str, is_sandboxed: bool) -> None:
    """Wait, and fork a child whenever the worker sends new pipes. This function returns only in each child."""
    devnull = os.open(os.devnull, os.O_RDWR)
    for pipe in (1, 2, INBOX, OUTBOX):
        os.dup2(devnull, pipe)
    os.close(devnull)
    control, parent = socket.socket(fileno=CONTROL), os.getpid()
    sigchld_handler = signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.freeze()  # Otherwise a child's first garbage collection would copy every page.
    while True:
        request, pipes, _, _ = socket.recv_fds(control, 1, 3)
        if not request:
            os._exit(0)
        with suppress(ChildProcessError):
            os.wait()
        if syscalls.fork() == 0:
            break
        for pipe in pipes:
            os.close(pipe)
        control.send(b"k")
    control.close()
    _install_pipes(*pipes)
    syscalls.die_with_parent(parent)
    syscalls.prctl(syscalls.PR_SET_CHILD_SUBREAPER, 1)
    signal.signal(signal.SIGCHLD, sigchld_handler or signal.SIG_DFL)
    if is_sandboxed:
        _isolate_from_parent(scratch)


def _install_pipes(inbox: int, outbox: int, log: int) -> None:
    for target, source in ((1, log), (2, log), (INBOX, inbox), (OUTBOX, outbox)):
        os.dup2(source, target)
    for pipe in (inbox, outbox, log):
        os.close(pipe)


def _isolate_from_parent(scratch: str) -> None:
    """Isolate a forked child from its parent.

    The sandbox rules name the parent's process id, so the child cannot read its own /proc or signal itself. If it
    tries to, it exits and is restarted cold.
    """
    own_pid = os.getpid()

    def is_own_file(file: object = None, *_: object) -> bool:
        is_path = isinstance(file, str | bytes | os.PathLike)
        return is_path and os.fsdecode(file).startswith(("/proc/self", "/proc/thread-self", f"/proc/{own_pid}/"))  # type: ignore[arg-type]

    vars(builtins)["open"] = vars(io)["open"] = _cold_start_on_denial(io.open, is_own_file)
    if landlock.abi() >= landlock.ABI_SCOPES:
        landlock.narrow_scope(scratch)
    else:
        vars(os)["kill"] = _cold_start_on_denial(os.kill, lambda pid, *_: pid == own_pid)
        vars(signal)["raise_signal"] = _cold_start_on_denial(signal.raise_signal, lambda *_: True)


def _cold_start_on_denial(function: Callable[..., Any], targets_own_process: Callable[..., bool]) -> Any:
    own_pid = os.getpid()

    def call(*arguments: Any, **named: Any) -> Any:
        try:
            return function(*arguments, **named)
        except PermissionError:
            if os.getpid() == own_pid and targets_own_process(*arguments):
                os._exit(COLD_START_STATUS)
            raise

    return update_wrapper(partial(call), function)


def is_supported() -> bool:
    try:
        os.close(syscalls.pidfd_open(os.getpid()))
    except OSError:
        return False
    return os.path.exists("/proc/thread-self/children")


def find_fork_problem(pid: int, scratch: str, is_parked: bool, has_new_mappings: bool = True) -> str:
    """Return why the process cannot be forked safely, or "" if it can. A parked process has closed its pipes."""
    try:
        if usage.thread_count(pid) > 1:
            return "its import leaves a thread running"
        if not is_parked and usage.children(pid):
            return "its import leaves a child process"
        if has_new_mappings and _has_shared_memory(pid, scratch):
            return "its import leaves shared memory"
        ours = [CONTROL] if is_parked else range(CONTROL + 1)
        for number in os.listdir(f"/proc/{pid}/fd"):
            if int(number) not in ours and (file := os.readlink(f"/proc/{pid}/fd/{number}")) not in STATELESS_FILES:
                return f"its import leaves {os.path.basename(file) if file.startswith('/') else 'a pipe'} open"
    except OSError:
        return "its process cannot be inspected"
    return ""


def _has_shared_memory(pid: int, scratch: str) -> bool:
    """Return whether the process has shared mappings, apart from read-only files such as the C library."""
    for line in os.fsdecode(Path(f"/proc/{pid}/maps").read_bytes()).split("\n"):
        if line and (fields := line.split(maxsplit=5))[1].endswith("s"):
            file = fields[5] if len(fields) > 5 else ""
            if "w" in fields[1] or not os.path.isfile(file) or is_within(file, os.path.realpath(scratch)):
                return True
    return False
