"""Measures the CPU time and memory of a bot's processes, from outside them."""

import os
import re
import time
from collections.abc import Callable
from functools import partial

from arena.sandbox.backend import MAX_PROCESSES, ProcessUsage

TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
PAGE_SIZE = os.sysconf("SC_PAGE_SIZE")


def cpu_clock(pid: int) -> Callable[[], float]:
    """Return a function that reads the CPU time of all a process's threads."""
    return partial(time.clock_gettime, ~pid << 3 | 2)  # The id that clock_getcpuclockid(3) returns.


def _read(path: str) -> bytes:
    try:
        file = os.open(path, os.O_RDONLY)  # This takes half the time of `open`, and is called for every seating.
        try:
            return b"".join(iter(partial(os.read, file, 8192), b""))
        finally:
            os.close(file)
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
    """Return the fields of proc_pid_stat(5) from the third on. The second, the name, may contain any character."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def exit_status(pid: int) -> int | None:
    """Return the exit status of a zombie process, or None for any other process."""
    stat = _stat(f"/proc/{pid}")
    return os.waitstatus_to_exitcode(int(stat[49])) if stat[:1] == [b"Z"] else None


def kilobytes(pid: int, field: str) -> int:
    """Return one of the sizes in proc_pid_status(5)."""
    found = re.search(rf"^{field}:\s+(\d+) kB".encode(), _read(f"/proc/{pid}/status"), re.MULTILINE)
    return int(found[1]) if found else 0


def measure(root: int, memory_limit: int) -> ProcessUsage:
    process_tree, ticks, runnable, exited = [root], 0, False, False
    resident: dict[int, int] = {}
    for pid in process_tree:
        if len(process_tree) > MAX_PROCESSES or not (stat := _stat(f"/proc/{pid}")):
            continue
        ticks += sum(map(int, stat[13:15] if pid == root else stat[11:15]))
        resident[pid] = int(stat[21]) * PAGE_SIZE
        if stat[17] == b"1":
            states = {f"/proc/{pid}": stat[:1]}
        else:
            states = {thread: _stat(thread)[:1] for thread in _threads(pid)}
        runnable = runnable or any(_is_runnable(thread, state) for thread, state in states.items())
        exited = exited or (pid == root and list(states.values()) == [[b"Z"]])
        process_tree += children(pid)
    memory = sum(resident.values())
    if memory > memory_limit and len(process_tree) > 1:
        memory = sum(_proportional_memory(pid) or size for pid, size in resident.items())
    return ProcessUsage(ticks / TICKS_PER_SECOND, memory, tuple(process_tree), runnable=runnable, exited=exited)


def _is_runnable(thread: str, state: list[bytes]) -> bool:
    """Return whether a thread is runnable. A page fault counts, but blocking in a system call does not."""
    return state == [b"R"] or (state == [b"D"] and _read(f"{thread}/syscall").startswith((b"-1 ", b"running")))


def _proportional_memory(pid: int) -> int:
    """Return the proportional set size, which counts a shared page only once across processes."""
    words = _read(f"/proc/{pid}/smaps_rollup").split()
    return int(words[words.index(b"Pss:") + 1]) * 1024 if b"Pss:" in words else 0


def _queued_seconds(threads: list[str]) -> float:
    """Return how long the threads have waited for a core. The second field of schedstat has this in nanoseconds."""
    return sum(int(field) for thread in threads for field in _read(f"{thread}/schedstat").split()[1:2]) / 1e9


class RunQueueTimer:
    """Measures how long a bot and its referee wait for a core. That time is not charged to the bot."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._total = _queued_seconds(["/proc/thread-self"])

    def seconds_since_last_call(self) -> float:
        before, self._total = self._total, _queued_seconds(["/proc/thread-self", *_threads(self._pid)])
        return max(self._total - before, 0.0)


class TreeRunQueueTimer:
    """Measures how long a command and its descendants wait for a core."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._by_thread: dict[str, float] = {}

    def seconds_since_last_call(self) -> float:
        """Return the wait of the thread that has waited longest."""
        process_tree = [self._pid]
        for pid in process_tree:
            process_tree += children(pid)[: MAX_PROCESSES - len(process_tree)]
        before = self._by_thread
        self._by_thread = {thread: _queued_seconds([thread]) for pid in process_tree for thread in _threads(pid)}
        return max((seconds - before.get(thread, 0.0) for thread, seconds in self._by_thread.items()), default=0.0)
