"""What a bot's processes use, measured from outside them."""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from arena.sandbox.linux.syscalls import LINUX

MOST_PROCESSES = 64
TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
PAGE = os.sysconf("SC_PAGE_SIZE")


class Usage(NamedTuple):
    children_seconds: float = 0.0
    memory: int = 0
    family: tuple[int, ...] = ()
    runnable: bool = False
    exited: bool = False


def cpu_clock(pid: int) -> Callable[[], float]:
    """Reads the CPU time of all a process's threads. Where that is not possible, the wall clock stands in."""
    if not LINUX:
        return time.monotonic
    return partial(time.clock_gettime, ~pid << 3 | 2)  # What clock_getcpuclockid(3) gives.


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def _threads(pid: int) -> list[str]:
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def thread_count(pid: int) -> int:
    return len(_threads(pid))


def children(pid: int) -> list[int]:
    return [int(child) for thread in _threads(pid) for child in _read(f"{thread}/children").split()]


def _stat(folder: str) -> list[bytes]:
    """The fields of proc_pid_stat(5) from the third on. The name before them may hold anything."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def exit_status(pid: int) -> int | None:
    """Of a process that has ended and has not been waited for; None for any other."""
    stat = _stat(f"/proc/{pid}")
    return os.waitstatus_to_exitcode(int(stat[49])) if stat[:1] == [b"Z"] else None


def kilobytes(pid: int, field: str) -> int:
    """One of the sizes in proc_pid_status(5)."""
    found = re.search(rf"^{field}:\s+(\d+) kB".encode(), _read(f"/proc/{pid}/status"), re.MULTILINE)
    return int(found[1]) if found else 0


def measure(root: int, memory_limit: int) -> Usage:
    if not LINUX:
        return Usage(runnable=True)  # The wall clock stands in for CPU time, so it counts sleep already.
    family, ticks, runnable, exited = [root], 0, False, False
    resident: dict[int, int] = {}
    for pid in family:
        if len(family) > MOST_PROCESSES or not (stat := _stat(f"/proc/{pid}")):
            continue
        ticks += sum(map(int, stat[13:15] if pid == root else stat[11:15]))
        resident[pid] = int(stat[21]) * PAGE
        if stat[17] == b"1":
            states = {f"/proc/{pid}": stat[:1]}
        else:
            states = {thread: _stat(thread)[:1] for thread in _threads(pid)}
        runnable = runnable or any(_wants_to_run(thread, state) for thread, state in states.items())
        exited = exited or (pid == root and list(states.values()) == [[b"Z"]])
        family += children(pid)
    memory = sum(resident.values())
    if memory > memory_limit and len(family) > 1:
        memory = sum(_proportional_memory(pid) or size for pid, size in resident.items())
    return Usage(ticks / TICKS_A_SECOND, memory, tuple(family), runnable, exited)


def _wants_to_run(thread: str, state: list[bytes]) -> bool:
    """A thread that waits for a page of its memory is held up by the machine. One in a system call is blocked."""
    return state == [b"R"] or (state == [b"D"] and _read(f"{thread}/syscall").startswith((b"-1 ", b"running")))


def _proportional_memory(pid: int) -> int:
    """Counts a page that processes share only once."""
    words = _read(f"/proc/{pid}/smaps_rollup").split()
    return int(words[words.index(b"Pss:") + 1]) * 1024 if b"Pss:" in words else 0


def _queued_seconds(threads: list[str]) -> float:
    """How long they have wanted a core and not had one: the second field of schedstat, in nanoseconds."""
    return sum(int(field) for thread in threads for field in _read(f"{thread}/schedstat").split()[1:2]) / 1e9


class Queueing:
    """The time that a busy machine takes from a bot and from its referee, which is not the bot's waiting."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._so_far = _queued_seconds(["/proc/thread-self"])

    def since_last_asked(self) -> float:
        before, self._so_far = self._so_far, _queued_seconds(["/proc/thread-self", *_threads(self._pid)])
        return max(self._so_far - before, 0.0)


class TreeQueueing:
    """How long a busy machine holds up a command and its children."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._by_thread: dict[str, float] = {}

    def since_last_asked(self) -> float:
        """Return the wait of the thread that has waited longest."""
        family = [self._pid]
        for pid in family:
            family += children(pid)[: MOST_PROCESSES - len(family)]
        before = self._by_thread
        self._by_thread = {thread: _queued_seconds([thread]) for pid in family for thread in _threads(pid)}
        return max((seconds - before.get(thread, 0.0) for thread, seconds in self._by_thread.items()), default=0.0)


def out_of_memory_kills() -> int:
    """Return how many processes the system has killed for lack of memory since it started."""
    with suppress(OSError), open("/proc/vmstat") as counters:
        return sum(int(line.split()[1]) for line in counters if line.startswith("oom_kill "))
    return 0
