"""A confined process that has imported one bot, and forks a child for each seating.

It runs the bot's code, so nothing that it says or does is trusted. It is stopped except while it forks, and it
never hears of a deal. In case a child gets word to it all the same, it serves only one rotation of the seats.
"""

import os
import select
import signal
import socket
from collections.abc import Callable, Hashable
from contextlib import suppress

from arena.sandbox import forkability, scratch, usage
from arena.sandbox.linux import syscalls
from arena.sandbox.origin import Origin
from arena.sandbox.wire import NEEDS_A_COLD_START, STILL_RUNNING

SECONDS_TO_FORK = 10
CPU_SECONDS_TO_FORK = 1
MOST_GROWTH_KB = 4096
SECONDS_TO_DIE = 10
SECONDS_TO_STOP = 0.02  # Of CPU time, after it is told to.


class NeedsAColdStart(Exception):
    """The bot has done something in which a forked process differs. It continues in a process that starts cold."""


class WarmParent(Origin):
    def __init__(
        self,
        warden: Origin,
        pid: int,
        control: socket.socket,
        greeting: str,
        seconds: float,
        rests: Callable[[], None],
    ) -> None:
        """`seconds` is what the import took. `rests` is called after each seating."""
        self.greeting, self.seconds = greeting, seconds
        self.obstacle = ""
        """Why the bot must start cold from now on."""
        self.is_gone = False
        self.seatings: dict[Hashable, int] = {}
        """The blocks of deals that it has served, each with the number of the attempt."""
        self._warden, self._pid, self._control, self._rests = warden, pid, control, rests
        self._clock = usage.cpu_clock(pid)
        self._child_handle = -1
        self._stop()
        self._files = scratch.listing(self.scratch_of(pid))
        kept_kb = sum(size for _, _, size in self._files.values()) >> 10
        self._kilobytes = usage.kilobytes(pid, "RssAnon")
        self.megabytes = (self._kilobytes + kept_kb) / 1024

    @property
    def scratch(self) -> str:
        return self._warden.scratch

    def scratch_of(self, pid: int) -> str:
        return self._warden.scratch_of(self._pid)

    @property
    def is_busy(self) -> bool:
        return self._child_handle >= 0

    def _stop(self) -> None:
        os.kill(self._pid, signal.SIGSTOP)
        self._stopped_at = self._clock()

    def has_stirred(self) -> bool:
        """Or has died."""
        try:
            return usage.exit_status(self._pid) is not None or self._clock() > self._stopped_at + SECONDS_TO_STOP
        except OSError:
            return True

    def spawn(self, pipes: list[int]) -> int:
        rested_at = self._stopped_at
        try:
            os.sched_setaffinity(self._pid, os.sched_getaffinity(0))
            self._control.settimeout(SECONDS_TO_FORK)
            socket.send_fds(self._control, [b"f"], pipes)
            os.kill(self._pid, signal.SIGCONT)
            self._control.recv(1)
            self._stop()
            (child,) = usage.children(self._pid)
            self.obstacle = forkability.obstacle(self._pid, self.scratch_of(child), is_parked=True)
            growth = usage.kilobytes(self._pid, "RssAnon") - self._kilobytes
            if growth > MOST_GROWTH_KB or self._stopped_at - rested_at > CPU_SECONDS_TO_FORK:
                self.obstacle = self.obstacle or "it does work in a fork hook"
            self._child_handle = syscalls.pidfd_open(child)
        except (OSError, ValueError):
            self.obstacle = "it does not fork"
        if self.obstacle:
            self.discard()
            self._rests()
            raise NeedsAColdStart
        return child

    def is_at_rest(self, pid: int) -> bool:
        if usage.exit_status(self._pid) is not None:
            return usage.thread_count(self._pid) <= 1 and self._has_ended(SECONDS_TO_DIE)  # The child dies with it.
        return not self.has_stirred() and (usage.children(self._pid) == [pid] or self._has_ended(0.05))

    def _has_ended(self, seconds: float) -> bool:
        poller = select.poll()
        poller.register(self._child_handle, select.POLLIN)
        return bool(poller.poll(seconds * 1000))

    def end(self, pid: int, grace: float = 0) -> tuple[int, int]:
        peak_kb = max(usage.kilobytes(process, "VmHWM") for process in (pid, self._pid))
        status = STILL_RUNNING
        if self._has_ended(grace):
            found = usage.exit_status(pid)
            status = -signal.SIGKILL if found is None else found  # Only if its parent was killed is it gone.
        with suppress(ProcessLookupError):
            syscalls.pidfd_send_signal(self._child_handle, signal.SIGKILL)
        is_alone = self._has_ended(SECONDS_TO_DIE) and usage.children(self._pid) == [pid]
        os.close(self._child_handle)
        self._child_handle = -1
        if status == NEEDS_A_COLD_START:
            self.obstacle = "it looks at its own process, through /proc or a signal"
        elif is_alone and not scratch.restore(self.scratch_of(pid), self._files):
            self.obstacle = "it changes a file that it had at import"
        if self.obstacle or not is_alone or self.has_stirred():
            self.discard()
        self._rests()
        return status, peak_kb

    def explain(self, status: int) -> None:
        if status == NEEDS_A_COLD_START:
            raise NeedsAColdStart

    def discard(self) -> None:
        if not self.is_gone:
            self.is_gone = True
            self._control.close()
            if self.is_busy:
                os.close(self._child_handle)
                self._child_handle = -1
            self._warden.end(self._pid)
