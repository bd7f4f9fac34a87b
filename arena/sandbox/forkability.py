"""Whether a process can be forked so that its children share nothing, as judged from outside it."""

import os
from pathlib import Path

from arena.sandbox import usage
from arena.sandbox.confinement import is_within
from arena.sandbox.linux import syscalls
from arena.sandbox.wire import CONTROL

HOLD_NOTHING = (os.devnull, "/dev/urandom", "/dev/random")


def is_supported() -> bool:
    if not syscalls.LINUX:
        return False
    try:
        os.close(syscalls.pidfd_open(os.getpid()))
    except OSError:
        return False
    return os.path.exists("/proc/thread-self/children")


def obstacle(pid: int, scratch: str, is_parked: bool) -> str:
    """What the import left in the way; empty if nothing. Until it is parked, it still has its pipes."""
    try:
        if usage.thread_count(pid) > 1:
            return "its import leaves a thread running"
        if not is_parked and usage.children(pid):
            return "its import leaves a child process"
        if _has_shared_memory(pid, scratch):
            return "its import leaves shared memory"
        ours = [CONTROL] if is_parked else range(CONTROL + 1)
        for number in os.listdir(f"/proc/{pid}/fd"):
            if int(number) not in ours and (file := os.readlink(f"/proc/{pid}/fd/{number}")) not in HOLD_NOTHING:
                return f"its import leaves {os.path.basename(file) if file.startswith('/') else 'a pipe'} open"
    except OSError:
        return "its process cannot be inspected"
    return ""


def _has_shared_memory(pid: int, scratch: str) -> bool:
    """A file that the bot can only read is harmless, and the C library maps one in that way."""
    for line in os.fsdecode(Path(f"/proc/{pid}/maps").read_bytes()).split("\n"):
        if line and (fields := line.split(maxsplit=5))[1].endswith("s"):
            file = fields[5] if len(fields) > 5 else ""
            if "w" in fields[1] or not os.path.isfile(file) or is_within(file, os.path.realpath(scratch)):
                return True
    return False
