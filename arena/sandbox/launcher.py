"""A worker's handle on its warden."""

import os
import socket
import subprocess
import sys
import tempfile
from typing import Self

from arena.errors import ArenaError
from arena.sandbox.origin import Origin
from arena.sandbox.warm_parents import WarmParents
from arena.sandbox.wire import ANSWER, REQUEST

WARDEN = "arena.sandbox.warden"
PASSED_ON = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH")


class Interference(ArenaError):
    """Something went wrong that is no bot's fault. The unit continues from its journal."""


class NoRoom(Interference):
    """The temporary folder was full. The unit continues while no other plays, which shows who fills it."""


def is_inside_a_bot() -> bool:
    return getattr(getattr(sys.modules["__main__"], "__spec__", None), "name", "") == WARDEN


class Launcher(Origin):
    def __init__(self, tenant: str, warm_megabytes: float) -> None:
        """`tenant` names the module that runs in each new process. warden.py says what it must have."""
        self.warm = WarmParents(warm_megabytes)
        self._control, theirs = socket.socketpair()
        variables = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        variables |= {"PYTHONHASHSEED": "0", "PATH": os.defpath, "LANG": "C.UTF-8", "TMPDIR": tempfile.gettempdir()}
        with theirs:
            self._warden = subprocess.Popen(
                [sys.executable, "-P", "-m", WARDEN, tenant],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=variables,
                start_new_session=True,
            )
        self._scratch = ""

    @property
    def pid(self) -> int:
        return self._warden.pid

    @property
    def scratch(self) -> str:
        """Waits for the warden to be ready."""
        self._scratch = self._scratch or os.fsdecode(self._receive(4096))
        return self._scratch

    def scratch_of(self, pid: int) -> str:
        return os.path.join(self.scratch, str(pid))

    def spawn(self, pipes: list[int]) -> int:
        return self._ask(0, 0, pipes)[0]

    def end(self, pid: int, grace: float = 0) -> tuple[int, int]:
        return self._ask(pid, grace, [])[1:]

    def _ask(self, pid: int, grace: float, pipes: list[int]) -> tuple[int, int, int]:
        _ = self.scratch
        request = REQUEST.pack(pid, grace)
        try:
            socket.send_fds(self._control, [request], pipes) if pipes else self._control.send(request)
        except OSError as error:
            raise Interference(f"the process that starts bots has gone: {error.strerror}") from None
        return ANSWER.unpack(self._receive(ANSWER.size))

    def _receive(self, size: int) -> bytes:
        if not (data := self._control.recv(size)):
            raise Interference("the process that starts bots has gone. Is the temporary folder full?")
        return data

    def close(self) -> None:
        self._control.close()
        self._warden.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
