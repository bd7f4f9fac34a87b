"""The worker's connection to its supervisor process."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import AbstractContextManager
from functools import cached_property

from arena.errors import ArenaError
from arena.sandbox.spawner import ANSWER, REQUEST, Spawner
from arena.sandbox.warm_parent import WarmParents

SUPERVISOR_MODULE = "arena.sandbox.supervisor"
INHERITED_VARIABLES = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH")


class InfrastructureError(ArenaError):
    """Something failed through no fault of any bot. The unit is retried from its journal."""


class ScratchDiskFull(InfrastructureError):
    """The temporary folder was full. The unit is retried while no other runs, which shows which bot fills it."""


def is_inside_a_bot() -> bool:
    return getattr(getattr(sys.modules["__main__"], "__spec__", None), "name", "") == SUPERVISOR_MODULE


class Launcher(Spawner, AbstractContextManager["Launcher"]):
    def __init__(self, host_module: str, warm_megabytes: float) -> None:
        """`host_module` names the module that runs in each new process. supervisor.py describes its interface."""
        self.warm = WarmParents(warm_megabytes)
        self._control, theirs = socket.socketpair()
        variables = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
        variables |= {"PYTHONHASHSEED": "0", "PATH": os.defpath, "LANG": "C.UTF-8", "TMPDIR": tempfile.gettempdir()}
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
        self._control.close()
        self._supervisor.wait()

    def __exit__(self, *_: object) -> None:
        self.close()
