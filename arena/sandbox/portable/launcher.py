"""Starts each bot in a new Python process, and talks to it through asyncio.

asyncio is the only way in the standard library to wait for a pipe, with a timeout, on Windows as well. Each bot has
its own event loop, which runs only while the referee waits for that bot.
"""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from time import monotonic

from arena.sandbox import subprocesses
from arena.sandbox.backend import BACKEND_VARIABLE, STILL_RUNNING, Child, Launcher, ProcessUsage
from arena.sandbox.logs import OutputLog
from arena.sandbox.portable import bot_main
from arena.sandbox.portable.janitor import Janitor, kill_tree
from arena.sandbox.portable.usage import CLOCK_TICK, TreeMeter

STDIN, STDOUT = 0, 1
STEPS_TO_DELIVER = 3
"""The iterations of the event loop between data arriving in a pipe and the protocol getting it."""
MAX_STEPS_FOR_OUTPUT = 100
SECONDS_TO_DIE = 10


class SpawningLauncher(Launcher):
    def __init__(self, host_module: str) -> None:
        super().__init__()
        self._host_module, self._numbers = host_module, count(1)

    @cached_property
    def scratch(self) -> str:
        return os.path.realpath(tempfile.mkdtemp(prefix="arena-"))

    @cached_property
    def _janitor(self) -> Janitor:
        return Janitor(self.scratch)

    def start(self, log: OutputLog, extra: list[int]) -> "SpawnedChild":
        os.mkdir(folder := os.path.join(self.scratch, f"bot-{next(self._numbers)}"))
        variables = subprocesses.bot_start_variables() | {BACKEND_VARIABLE: "portable", "PYTHONUTF8": "1"}
        command, variables = subprocesses.python_command(bot_main.__name__, variables)
        return SpawnedChild([*command, self._host_module, folder], variables, folder, log, self._janitor)

    def close(self) -> None:
        self._end_idle_processes()
        if "_janitor" in vars(self):
            self._janitor.close()


class _Pipes(asyncio.SubprocessProtocol):
    def __init__(self, log: OutputLog) -> None:
        self.log = log
        self.replies = bytearray()
        self.is_closed = False
        self.output_count = 0
        self.on_change: Callable[[], None] = lambda: None

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == STDOUT:
            self.replies += data
            self.on_change()
        else:
            self.log.add(data)
            self.output_count += 1

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == STDOUT:
            self.is_closed = True
            self.on_change()

    def process_exited(self) -> None:
        self.on_change()


class SpawnedChild(Child):
    clock_error = 2 * CLOCK_TICK  # The referee's reading and the bot's own can each be one tick off.

    def __init__(
        self, command: list[str], variables: dict[str, str], folder: str, log: OutputLog, janitor: Janitor
    ) -> None:
        self._loop, self._janitor = asyncio.new_event_loop(), janitor
        starting = self._loop.subprocess_exec(
            lambda: _Pipes(log), *command, env=variables, **subprocesses.own_group_options()
        )
        try:
            self._transport, self._pipes = self._loop.run_until_complete(starting)
        except BaseException:
            self._loop.close()
            raise
        self._pipes.on_change = self._loop.stop
        self.pid, self.scratch_folder = self._transport.get_pid(), folder
        janitor.watch(self.pid)
        self._meter = TreeMeter(self.pid)
        self.write, self.read, self.clock = self._write, self._read, self._meter.clock

    def begin_seating(self, log: OutputLog, on_detach: Callable[[Child], None]) -> None:
        self._pipes.log, self._on_detach = log, on_detach
        earlier, self._meter.is_shared = self._meter.clock(), True
        self.clock = lambda: self._meter.clock() - earlier

    def detach(self) -> int:
        self._on_detach(self)
        return self._meter.memory() >> 10

    def _write(self, data: bytes) -> int:
        stdin = self._transport.get_pipe_transport(STDIN)
        assert isinstance(stdin, asyncio.WriteTransport)
        if stdin.is_closing():
            raise BrokenPipeError
        self._meter.start_waiting()
        stdin.write(data)
        return len(data)

    def _read(self, size: int) -> bytes | None:
        if not self._pipes.replies:
            return b"" if self._pipes.is_closed else None
        data = bytes(self._pipes.replies[:size])
        del self._pipes.replies[:size]
        return data

    def _run_loop(self, seconds: float) -> None:
        """Run until a reply arrives, the process ends, or the time is up."""
        timer = self._loop.call_later(seconds, self._loop.stop)
        self._loop.run_forever()
        timer.cancel()

    def _step(self) -> None:
        self._loop.stop()
        self._loop.run_forever()

    def wait(self, milliseconds: int) -> bool:
        if not milliseconds:
            self.take_output()
        elif not (self._pipes.replies or self._pipes.is_closed):
            self._run_loop(milliseconds / 1000)
        return bool(self._pipes.replies) or self._pipes.is_closed

    def take_output(self) -> None:
        quiet_steps = 0
        for _ in range(MAX_STEPS_FOR_OUTPUT):
            before = self._pipes.output_count
            self._step()
            quiet_steps = quiet_steps + 1 if self._pipes.output_count == before else 0
            if quiet_steps == STEPS_TO_DELIVER:
                return

    def measure(self, memory_limit: int) -> ProcessUsage:
        return self._meter.measure()._replace(exited=self._has_exited())

    def seconds_asleep(self, idle: float, observed: float) -> float:
        return min(idle, observed)  # The rest could be a wait for a core, which cannot be measured here.

    def request_stack(self) -> None:
        with suppress(OSError):
            Path(self.scratch_folder + bot_main.STACK_REQUEST_SUFFIX).touch()
        self._run_loop(2 * bot_main.STACK_POLL_SECONDS)

    def _has_exited(self) -> bool:
        return self._transport.get_returncode() is not None

    def _wait_for_exit(self, seconds: float) -> int | None:
        deadline = monotonic() + seconds
        while not self._has_exited() and (left := deadline - monotonic()) > 0:
            self._run_loop(left)
            self._pipes.replies.clear()
        return self._transport.get_returncode()

    def end(self, grace: float) -> tuple[int, int]:
        status = self._wait_for_exit(grace) if grace else None
        self._meter.measure()
        kill_tree(self.pid, is_running=not self._has_exited(), known=self._meter.children)
        self._wait_for_exit(SECONDS_TO_DIE)
        self._janitor.forget(self.pid)
        self.take_output()
        self._transport.close()
        self.take_output()  # The loop must run to close the pipes.
        self._loop.close()
        shutil.rmtree(self.scratch_folder, ignore_errors=True)  # The janitor removes anything that is still in use.
        return STILL_RUNNING if status is None else status, self._meter.peak_memory >> 10
