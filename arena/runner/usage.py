"""What a bot's processes use, measured from outside them."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from arena.runner.syscalls import LINUX

MOST_PROCESSES = 64
MOST_SCRATCH_FILES = 10_000
TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
PAGE = os.sysconf("SC_PAGE_SIZE")


class Usage(NamedTuple):
    children_seconds: float = 0.0
    memory: int = 0
    processes: int = 1
    runnable: bool = False
    exited: bool = False


def cpu_clock(pid: int) -> Callable[[], float]:
    """Reads the CPU time of all a process's threads. Where that is not possible, the wall clock stands in."""
    if not LINUX:
        return time.monotonic
    return partial(time.clock_gettime, ~pid << 3 | 2)  # What clock_getcpuclockid(3) gives.


def has_exited(child: int) -> bool:
    if not hasattr(os, "waitid"):
        return False
    return os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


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


def children(pid: int) -> list[int]:
    return [int(child) for thread in _threads(pid) for child in _read(f"{thread}/children").split()]


def _stat(folder: str) -> list[bytes]:
    """The fields of proc_pid_stat(5) from the third on. The name before them may hold anything."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def measure(root: int, memory_limit: int) -> Usage:
    if not LINUX:
        return Usage()
    family, ticks, runnable, exited = [root], 0, False, False
    resident: dict[int, int] = {}
    for pid in family:
        if len(family) > MOST_PROCESSES or not (stat := _stat(f"/proc/{pid}")):
            continue
        ticks += sum(map(int, stat[13:15] if pid == root else stat[11:15]))
        resident[pid] = int(stat[21]) * PAGE
        states = [stat[:1]] if stat[17] == b"1" else [_stat(thread)[:1] for thread in _threads(pid)]
        runnable = runnable or [b"R"] in states or [b"D"] in states
        exited = exited or (pid == root and states == [[b"Z"]])
        family += children(pid)
    memory = sum(resident.values())
    if memory > memory_limit and len(family) > 1:
        memory = sum(_proportional_memory(pid) or size for pid, size in resident.items())
    return Usage(ticks / TICKS_A_SECOND, memory, len(family), runnable, exited)


def _proportional_memory(pid: int) -> int:
    """Counts a page that processes share only once."""
    words = _read(f"/proc/{pid}/smaps_rollup").split()
    return int(words[words.index(b"Pss:") + 1]) * 1024 if b"Pss:" in words else 0


def scratch_is_over(folder: str, limit: int) -> bool:
    size, count, waiting = 0, 0, [folder]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    count += 1
                    with suppress(FileNotFoundError):
                        size += entry.stat(follow_symlinks=False).st_blocks * 512
                    if size > limit or count > MOST_SCRATCH_FILES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            return True  # A folder that cannot be measured could hide anything.
    return False
