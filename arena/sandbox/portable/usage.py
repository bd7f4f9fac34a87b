"""Measures the CPU time, sleep and memory of a bot's processes, with psutil."""

from contextlib import suppress
from time import monotonic

import psutil

from arena.sandbox.backend import ProcessUsage

CLOCK_TICK = 1 / 64
"""The resolution of Windows' CPU clock. psutil's resolution on Linux is a little finer."""
SCAN_SECONDS, STARTING_SECONDS = 0.25, 2
"""Listing children is slow. After STARTING_SECONDS, those of a busy bot are listed only every SCAN_SECONDS."""
MIN_SLEEP_SAMPLE, MAX_CPU_SHARE_ASLEEP = 0.04, 0.1
MAX_SECONDS_AWAKE = 2 * CLOCK_TICK / MAX_CPU_SHARE_ASLEEP
"""The longest time for which earlier work keeps a bot awake. With a tenth of a core, two ticks take this long."""


class SleepDetector:
    """Decides from a bot's CPU time whether it is asleep. Windows and macOS report almost every process as running.

    One sample is too short to show that. On a busy machine, a working bot's clock often stands still for a whole
    sample. So each tick of the clock keeps the bot awake for the following samples too.
    """

    def __init__(self, cpu_seconds: float = 0.0) -> None:
        self._cpu_seconds, self._seconds_awake = cpu_seconds, 0.0

    def is_asleep(self, waited: float, cpu_seconds: float) -> bool:
        """`waited` is the length of the sample, and `cpu_seconds` is the bot's total at its end."""
        earned = (cpu_seconds - self._cpu_seconds) / MAX_CPU_SHARE_ASLEEP
        self._cpu_seconds = cpu_seconds
        # A very long sample counts only in part. The referee then waited for a core, or the run was suspended.
        left = self._seconds_awake + earned - min(waited, 2 * MIN_SLEEP_SAMPLE)
        self._seconds_awake = min(max(left, 0.0), MAX_SECONDS_AWAKE)
        return waited > MIN_SLEEP_SAMPLE and left < 0


class TreeMeter:
    """Measures a process and its descendants."""

    def __init__(self, pid: int) -> None:
        self._root: psutil.Process | None = None
        with suppress(psutil.Error):
            self._root = psutil.Process(pid)
        self.children: set[psutil.Process] = set()
        self.peak_memory = 0
        self.is_shared = False
        """Whether several bots use the process in turn, so that its peak memory says nothing about this one."""
        self._own_seconds = self._reaped_seconds = self._children_seconds = 0.0
        self._sleep = SleepDetector()
        self._seconds_by_child: dict[psutil.Process, float] = {}
        self._started = self._scanned = self._waiting_since = monotonic()

    def clock(self) -> float:
        """Return the last reading if the process has ended."""
        with suppress(psutil.Error):
            if self._root:
                times = self._root.cpu_times()
                self._own_seconds = times.user + times.system
                self._reaped_seconds = times.children_user + times.children_system  # Only Linux reports these.
        return self._own_seconds

    def start_waiting(self) -> None:
        """Begin a call of the bot. Its work in earlier calls does not keep it awake in this one."""
        self._waiting_since, self._sleep = monotonic(), SleepDetector(self._own_seconds + self._children_seconds)

    def memory(self) -> int:
        total = 0
        for process in (*filter(None, [self._root]), *self.children):
            with suppress(psutil.Error):
                info = process.memory_info()
                # Windows also knows the peak between two samples.
                total += info.rss if self.is_shared else getattr(info, "peak_wset", info.rss)
        return total

    def measure(self) -> ProcessUsage:
        now = monotonic()
        waited, self._waiting_since = now - self._waiting_since, now
        is_scan_due = now - self._scanned > (SCAN_SECONDS if now - self._started > STARTING_SECONDS else 0.01)
        earlier_seconds, own_seconds = self._own_seconds, self.clock()
        is_idle = waited > MIN_SLEEP_SAMPLE and own_seconds - earlier_seconds < MAX_CPU_SHARE_ASLEEP * waited
        if is_scan_due or is_idle:  # An idle bot may be waiting for a new child, whose work is not sleep.
            self._scanned = now
            self._find_children()
        living_seconds, memory = 0.0, self.memory()
        for process in self.children:
            with suppress(psutil.Error):
                self._seconds_by_child[process] = seconds = sum(process.cpu_times()[:2])
                living_seconds += seconds
        self.peak_memory = max(self.peak_memory, memory)
        self._children_seconds = max(sum(self._seconds_by_child.values()), self._reaped_seconds + living_seconds)
        is_asleep = self._sleep.is_asleep(waited, own_seconds + self._children_seconds)
        tree = tuple(process.pid for process in (*filter(None, [self._root]), *self.children))
        return ProcessUsage(self._children_seconds, memory, tree, runnable=not is_asleep)

    def _find_children(self) -> None:
        """A child that has lost its parent stays in the set for as long as it runs."""
        self.children = {child for child in self.children if child.is_running()}
        with suppress(psutil.Error):
            if self._root:
                self.children.update(self._root.children(recursive=True))
