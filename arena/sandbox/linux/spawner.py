"""A bot's process on Linux, and what the two kinds of Linux Spawner share."""

import io
import os
import select
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from struct import Struct
from typing import Final

from arena.sandbox.backend import Child, ProcessUsage, Spawner
from arena.sandbox.linux import usage
from arena.sandbox.logs import OutputLog

CONTROL: Final = 5
"""The socket on which a warm parent receives the pipes for each child."""

# To the supervisor: the id of a process to end (0 starts one), and its grace period in seconds.
REQUEST = Struct("<qd")
ANSWER = Struct("<qqq")  # From the supervisor: the process id, its exit status and its peak memory in kB.
COLD_START_STATUS = 86
"""The exit status with which a warm parent's child asks for a cold start."""
MAX_UNOBSERVED_SLEEP = 0.1


class ForkingSpawner(Spawner):
    """Has another process fork each bot: the worker's supervisor, or a warm parent that has imported the bot."""

    def start(self, log: OutputLog, extra: list[int]) -> Child:
        return ForkedChild(self, log, extra)

    def scratch_of(self, pid: int) -> str:
        raise NotImplementedError

    def spawn(self, pipes: list[int]) -> int:
        raise NotImplementedError

    def end(self, pid: int, grace: float = 0) -> tuple[int, int]:
        raise NotImplementedError

    def is_parent_idle(self, pid: int) -> bool:
        return True

    def check_exit_status(self, status: int) -> None:
        pass


class ForkedChild(Child):
    def __init__(self, spawner: ForkingSpawner, log: OutputLog, extra: list[int]) -> None:
        self._spawner, self._log = spawner, log
        inbox, to_bot = os.pipe()
        from_bot, outbox = os.pipe()
        self._output_pipe, child_output = os.pipe()
        self._pipes = (to_bot, from_bot, self._output_pipe)
        self.pid = 0
        try:
            self.pid = spawner.spawn([inbox, outbox, child_output, *extra])
        finally:
            _close(inbox, outbox, child_output, *(() if self.pid else self._pipes))
        for pipe in self._pipes:
            os.set_blocking(pipe, False)
        self._poller = select.poll()
        self._poller.register(from_bot, select.POLLIN)
        self._poller.register(self._output_pipe, select.POLLIN)
        self._run_queue = usage.RunQueueTimer(self.pid)
        self.scratch_folder = spawner.scratch_of(self.pid)
        self.write = partial(os.write, to_bot)
        self.read = io.FileIO(from_bot, closefd=False).read
        self.clock = usage.cpu_clock(self.pid)
        self._on_detach: Callable[[Child], None] | None = None

    def begin_seating(self, log: OutputLog, on_detach: Callable[[Child], None]) -> None:
        clock, self._log, self._on_detach = usage.cpu_clock(self.pid), log, on_detach
        with suppress(OSError):  # If the process has died, the first message shows that.
            os.sched_setaffinity(self.pid, os.sched_getaffinity(0))
            earlier = clock()
            self.clock = lambda: clock() - earlier
        self._run_queue.seconds_since_last_call()

    def wait(self, milliseconds: int) -> bool:
        has_reply = False
        for pipe, _ in self._poller.poll(milliseconds):
            if pipe == self._output_pipe:
                self._drain()
            else:
                has_reply = True
        return has_reply

    def take_output(self) -> None:
        if self._poller.poll(0):
            self._drain()

    def _drain(self) -> None:
        with suppress(BlockingIOError, KeyError):
            if printed := os.read(self._output_pipe, 1 << 20):
                self._log.add(printed)
            else:
                self._poller.unregister(self._output_pipe)

    def measure(self, memory_limit: int) -> ProcessUsage:
        return usage.measure(self.pid, memory_limit)

    def seconds_asleep(self, idle: float, observed: float) -> float:
        # The clock also runs while the whole run is suspended, so the result stays near what was observed.
        return max(min(idle - self._run_queue.seconds_since_last_call(), observed + MAX_UNOBSERVED_SLEEP), 0.0)

    def request_stack(self) -> None:
        with suppress(OSError):
            os.kill(self.pid, signal.SIGUSR1)

    def is_parent_idle(self) -> bool:
        return self._spawner.is_parent_idle(self.pid)

    def check_exit_status(self, status: int) -> None:
        self._spawner.check_exit_status(status)

    def end(self, grace: float) -> tuple[int, int]:
        try:
            return self._spawner.end(self.pid, grace)
        finally:
            self._on_detach = None
            self.detach()

    def detach(self) -> int:
        self._drain()
        if self._on_detach:
            self._on_detach(self)
            return usage.kilobytes(self.pid, "VmRSS")
        _close(*self._pipes)
        return 0


def _close(*pipes: int) -> None:
    for pipe in pipes:
        os.close(pipe)
