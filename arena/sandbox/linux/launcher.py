"""The worker's connection to its supervisor process."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from arena.sandbox import subprocesses
from arena.sandbox.backend import InfrastructureError, Launcher
from arena.sandbox.linux import forking, syscalls
from arena.sandbox.linux.spawner import ANSWER, REQUEST, ForkingSpawner
from arena.sandbox.linux.warm_parent import WarmParents

SUPERVISOR_MODULE = "arena.sandbox.linux.supervisor"


class SupervisorLauncher(ForkingSpawner, Launcher):
    def __init__(self, host_module: str, warm_megabytes: float) -> None:
        """`host_module` names the module that runs in each new process. supervisor.py describes its interface."""
        super().__init__()
        self.warm = WarmParents(warm_megabytes)
        self.can_fork, self.cold_start_reasons = forking.is_supported(), self.warm.cold_start_reasons
        self._control, theirs = socket.socketpair()
        variables = subprocesses.bot_start_variables() | {"TMPDIR": tempfile.gettempdir()}
        with theirs:
            self._supervisor = subprocess.Popen(
                [sys.executable, "-P", "-m", SUPERVISOR_MODULE, host_module],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=variables,
                start_new_session=True,
            )
        self.pid = self._supervisor.pid

    @cached_property
    def scratch(self) -> str:
        """The folder that contains every bot's scratch folder. The first use waits for the supervisor to start."""
        return os.fsdecode(self._receive(4096))

    @contextmanager
    def pinned_to_core(self, core: int | None) -> Iterator[None]:
        """On one core, the referee and its bots exchange messages several times faster."""
        allowed = os.sched_getaffinity(0)
        with suppress(OSError):
            for pid in (0, self.pid):
                os.sched_setaffinity(pid, {syscalls.call("sched_getcpu") if core is None else core})
        try:
            yield
        finally:
            with suppress(OSError):
                os.sched_setaffinity(0, allowed)

    def scratch_of(self, pid: int) -> str:
        return os.path.join(self.scratch, str(pid))

    def spawn(self, pipes: list[int]) -> int:
        return self._request(0, 0, pipes)[0]

    def end(self, pid: int, grace: float = 0) -> tuple[int, int]:
        return self._request(pid, grace, [])[1:]

    def _request(self, pid: int, grace: float, pipes: list[int]) -> tuple[int, int, int]:
        _ = self.scratch
        request = REQUEST.pack(pid, grace)
        try:
            if pipes:
                socket.send_fds(self._control, [request], pipes)
            else:
                self._control.send(request)
        except OSError as error:
            raise InfrastructureError(f"the process that starts bots has exited: {error.strerror}") from None
        return ANSWER.unpack(self._receive(ANSWER.size))

    def _receive(self, size: int) -> bytes:
        if not (data := self._control.recv(size)):
            raise InfrastructureError("the process that starts bots has exited. Is the temporary folder full?")
        return data

    def close(self) -> None:
        with suppress(InfrastructureError):
            self._end_idle_processes()
        self._control.close()
        self._supervisor.wait()
