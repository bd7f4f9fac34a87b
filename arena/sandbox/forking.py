"""The inside of a warm parent: it forks a child whenever its worker sends new pipes."""

import builtins
import gc
import io
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial, update_wrapper
from typing import Any

from arena.sandbox.linux import landlock, syscalls
from arena.sandbox.wire import CONTROL, INBOX, NEEDS_A_COLD_START, OUTBOX


def park(scratch: str, is_confined: bool) -> None:
    """Returns in each child, which then has what the import left and nothing of another seating."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for pipe in (1, 2, INBOX, OUTBOX):
        os.dup2(nowhere, pipe)
    os.close(nowhere)
    control, parent = socket.socket(fileno=CONTROL), os.getpid()
    on_a_childs_end = signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.freeze()  # Or a child's first collection would copy every page.
    while True:
        request, pipes, _, _ = socket.recv_fds(control, 1, 3)
        if not request:
            os._exit(0)
        with suppress(ChildProcessError):
            os.wait()
        if os.fork() == 0:
            break
        for pipe in pipes:
            os.close(pipe)
        control.send(b"k")
    control.close()
    _take_pipes(*pipes)
    syscalls.die_with_parent(parent)
    syscalls.prctl(syscalls.PR_SET_CHILD_SUBREAPER, 1)
    signal.signal(signal.SIGCHLD, on_a_childs_end or signal.SIG_DFL)
    if is_confined:
        _stand_apart(scratch)


def _take_pipes(inbox: int, outbox: int, log: int) -> None:
    for target, source in ((1, log), (2, log), (INBOX, inbox), (OUTBOX, outbox)):
        os.dup2(source, target)
    for pipe in (inbox, outbox, log):
        os.close(pipe)


def _stand_apart(scratch: str) -> None:
    """The guards were made for the parent's id. So a child cannot read its own /proc, and may not signal itself."""
    own = os.getpid()

    def is_own_file(file: object = None, *_: object) -> bool:
        is_a_path = isinstance(file, str | bytes | os.PathLike)
        return is_a_path and os.fsdecode(file).startswith(("/proc/self", "/proc/thread-self", f"/proc/{own}/"))  # type: ignore[arg-type]

    vars(builtins)["open"] = vars(io)["open"] = _or_start_cold(io.open, is_own_file)
    if landlock.abi() >= landlock.ABI_SCOPES:
        landlock.narrow_scope(scratch)
    else:
        vars(os)["kill"] = _or_start_cold(os.kill, lambda pid, *_: pid == own)
        vars(signal)["raise_signal"] = _or_start_cold(signal.raise_signal, lambda *_: True)


def _or_start_cold(function: Callable[..., Any], concerns_itself: Callable[..., bool]) -> Any:
    own = os.getpid()

    def call(*arguments: Any, **named: Any) -> Any:
        try:
            return function(*arguments, **named)
        except PermissionError:
            if os.getpid() == own and concerns_itself(*arguments):
                os._exit(NEEDS_A_COLD_START)
            raise

    return update_wrapper(partial(call), function)
