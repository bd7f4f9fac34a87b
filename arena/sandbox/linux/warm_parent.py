"""Warm starts: a *warm parent* is a sandboxed process that has imported one bot, and forks a child per seating.

The parent runs the bot's code, so it is not trusted. It is stopped except while it forks, and it never receives a
deal. A child might still leak information to it, so each parent serves only one rotation of the seats.
"""

import os
import select
import signal
import socket
from collections.abc import Callable, Hashable
from contextlib import suppress

from arena.sandbox import scratch
from arena.sandbox.backend import STILL_RUNNING, NeedsColdStart, Seating
from arena.sandbox.linux import forking, syscalls, usage
from arena.sandbox.linux.spawner import COLD_START_STATUS, ForkingSpawner

SECONDS_TO_FORK = 10
CPU_SECONDS_TO_FORK = 1
MAX_GROWTH_KB = 4096
SECONDS_TO_DIE = 10
SECONDS_TO_STOP = 0.02  # The CPU time that a parent may still use after SIGSTOP.

MAX_PARENTS = 128
SLOW_IMPORT_SECONDS = 0.02


class WarmParent(ForkingSpawner):
    def __init__(
        self,
        launcher: ForkingSpawner,
        pid: int,
        control: socket.socket,
        greeting: str,
        seconds: float,
        on_idle: Callable[[], None],
    ) -> None:
        """`seconds` is how long the import took. `on_idle` is called after each seating."""
        self.greeting, self.seconds = greeting, seconds
        self.cold_start_reason = ""
        """Why the bot must start cold from now on, if it must."""
        self.is_discarded = False
        self.attempts: dict[Hashable, int] = {}
        """The attempt number for each block of deals that this parent has served."""
        self._launcher, self._pid, self._control, self._on_idle = launcher, pid, control, on_idle
        self._clock = usage.cpu_clock(pid)
        self._child_handle = -1
        self._stop()
        self._files = scratch.listing(self.scratch_of(pid))
        kept_kb = sum(size for _, _, size in self._files.values()) >> 10
        self._kilobytes = usage.kilobytes(pid, "RssAnon")
        self._shared_mappings: object = None
        """What `syscalls.shared_mappings` returned at the last fork."""
        self.megabytes = (self._kilobytes + kept_kb) / 1024

    @property
    def scratch(self) -> str:
        return self._launcher.scratch

    def scratch_of(self, pid: int) -> str:
        return self._launcher.scratch_of(self._pid)

    @property
    def is_busy(self) -> bool:
        return self._child_handle >= 0

    def _stop(self) -> None:
        os.kill(self._pid, signal.SIGSTOP)
        self._stopped_at = self._clock()

    def has_run(self) -> bool:
        """Return whether the parent has run since it was stopped, or has died."""
        return usage.exit_status(self._pid) is not None or self.has_used_cpu()

    def has_used_cpu(self) -> bool:
        """This is much quicker than `has_run`, but can miss a parent that has died."""
        try:
            return self._clock() > self._stopped_at + SECONDS_TO_STOP
        except OSError:
            return True

    def spawn(self, pipes: list[int]) -> int:
        cpu_before = self._stopped_at
        try:
            os.sched_setaffinity(self._pid, os.sched_getaffinity(0))
            self._control.settimeout(SECONDS_TO_FORK)
            socket.send_fds(self._control, [b"f"], pipes)
            os.kill(self._pid, signal.SIGCONT)
            self._control.recv(1)
            self._stop()
            (child,) = usage.children(self._pid)
            # Reading every mapping takes nearly as long as the fork, so do that only if a shared one may be new.
            before, self._shared_mappings = self._shared_mappings, syscalls.shared_mappings(self._pid)
            has_new_mappings = self._shared_mappings is None or self._shared_mappings != before
            self.cold_start_reason = forking.find_fork_problem(
                self._pid, self.scratch_of(child), is_parked=True, has_new_mappings=has_new_mappings
            )
            growth = usage.kilobytes(self._pid, "RssAnon") - self._kilobytes
            if growth > MAX_GROWTH_KB or self._stopped_at - cpu_before > CPU_SECONDS_TO_FORK:
                self.cold_start_reason = self.cold_start_reason or "it does work in a fork hook"
            self._child_handle = syscalls.pidfd_open(child)
        except (OSError, ValueError):
            self.cold_start_reason = "it does not fork"
        if self.cold_start_reason:
            self.discard()
            self._on_idle()
            raise NeedsColdStart
        return child

    def is_parent_idle(self, pid: int) -> bool:
        if usage.exit_status(self._pid) is not None:
            return usage.thread_count(self._pid) <= 1 and self._has_ended(SECONDS_TO_DIE)  # The child dies with it.
        return not self.has_run() and (usage.children(self._pid) == [pid] or self._has_ended(0.05))

    def _has_ended(self, seconds: float) -> bool:
        poller = select.poll()
        poller.register(self._child_handle, select.POLLIN)
        return bool(poller.poll(seconds * 1000))

    def end(self, pid: int, grace: float = 0) -> tuple[int, int]:
        peak_kb = max(usage.kilobytes(process, "VmHWM") for process in (pid, self._pid))
        status = STILL_RUNNING
        if self._has_ended(grace):
            found = usage.exit_status(pid)
            # The child is gone only if its parent was killed.
            status = -signal.SIGKILL if found is None else found
        with suppress(ProcessLookupError):
            syscalls.pidfd_send_signal(self._child_handle, signal.SIGKILL)
        is_alone = self._has_ended(SECONDS_TO_DIE) and usage.children(self._pid) == [pid]
        os.close(self._child_handle)
        self._child_handle = -1
        if status == COLD_START_STATUS:
            self.cold_start_reason = "it inspects its own process, through /proc or a signal"
        elif is_alone and not scratch.restore(self.scratch_of(pid), self._files):
            self.cold_start_reason = "it changes a file that it had at import"
        if self.cold_start_reason or not is_alone or self.has_run():
            self.discard()
        self._on_idle()
        return status, peak_kb

    def check_exit_status(self, status: int) -> None:
        if status == COLD_START_STATUS:
            raise NeedsColdStart

    def discard(self) -> None:
        if not self.is_discarded:
            self.is_discarded = True
            self._control.close()
            if self.is_busy:
                os.close(self._child_handle)
                self._child_handle = -1
            self._launcher.end(self._pid)


class WarmParents:
    """One worker's warm parents, keyed by `sandbox_config.startup_key` and by rotation."""

    def __init__(self, megabytes: float) -> None:
        self._megabytes = megabytes
        self._parents: dict[tuple[str, int], WarmParent] = {}
        self.cold_start_reasons: dict[str, str] = {}

    def find(self, bot: str, seating: Seating) -> WarmParent | None:
        """Return the bot's parent for this rotation, unless it has served these deals in an earlier attempt."""
        parent = self._parents.get((bot, seating.rotation))
        if parent and parent.attempts.setdefault(seating.block, seating.attempt) != seating.attempt:
            parent.discard()
        if parent and (parent.is_discarded or parent.has_run()):
            parent.discard()
            self.trim()
        return self._parents.get((bot, seating.rotation))

    def has_room(self, import_seconds: float) -> bool:
        """A slow import may take the place of another parent. A quick one is not worth that."""
        used = sum(parent.megabytes for parent in self._parents.values())
        return import_seconds > SLOW_IMPORT_SECONDS or (len(self._parents) < MAX_PARENTS and used < self._megabytes)

    def add(self, bot: str, rotation: int, parent: WarmParent) -> None:
        self._parents[bot, rotation] = parent

    def trim(self) -> None:
        """Keep the parents that save the most time per megabyte, so the same ones stay in every round."""
        for (bot, _), parent in self._parents.items():
            if parent.cold_start_reason:
                self.cold_start_reasons[bot] = parent.cold_start_reason
        idle = [parent for parent in self._parents.values() if not parent.is_busy and not parent.is_discarded]
        idle.sort(key=lambda parent: parent.seconds / max(parent.megabytes, 1), reverse=True)
        megabytes, kept = 0.0, 0
        for parent in idle:
            if kept < MAX_PARENTS and megabytes + parent.megabytes <= self._megabytes and not parent.has_used_cpu():
                megabytes += parent.megabytes
                kept += 1
            else:
                parent.discard()
        self._parents = {key: parent for key, parent in self._parents.items() if not parent.is_discarded}
