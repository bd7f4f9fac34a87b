"""The interface between arena and the operating system's processes. `linux/` and `portable/` implement it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import IO, Final, NamedTuple, cast

from arena.errors import ArenaError, InputError
from arena.sandbox.logs import OutputLog

BACKEND_VARIABLE = "ARENA_BACKEND"
INBOX: Final = 3
OUTBOX: Final = 4
"""The file descriptors on which a bot's process receives messages and sends replies."""
STILL_RUNNING: Final = 1000
"""The exit status of a process that had to be killed."""
MAX_PROCESSES: Final = 64
BOT_MAIN_MODULES = ("arena.sandbox.linux.supervisor", "arena.sandbox.portable.bot_main")

_ATTEMPTS = count()


class InfrastructureError(ArenaError):
    """Something failed through no fault of any bot. The unit is retried from its journal."""


class ScratchDiskFull(InfrastructureError):
    """The temporary folder was full. The unit is retried while no other runs, which shows which bot fills it."""


class NeedsColdStart(Exception):
    """The bot did something that does not work in a forked process. It must continue in a newly started one."""


class Seating(NamedTuple):
    """One attempt at one rotation of a block of deals. No process may see the same block twice."""

    rotation: int
    block: Hashable
    """Identifies the deals. It is None when a bot is only being loaded."""
    attempt: int


def new_attempt(rotation: int, block: Hashable) -> Seating:
    return Seating(rotation, block, next(_ATTEMPTS) if block else 0)


class ReadablePaths(NamedTuple):
    paths: list[str]
    listable: list[str]
    """Folders whose names can be listed, although some of their contents cannot be read."""


class CommandSandbox(NamedTuple):
    readable: ReadablePaths
    writable: list[str]
    runs_untrusted_code: bool
    """If False, only file access is restricted. The command can then make a file executable, which no bot can."""


class RunningCommand(NamedTuple):
    process: "subprocess.Popen[bytes]"
    queued_seconds: Callable[[], float]
    """Returns how long the command has waited for a core since the last call."""


class ProcessUsage(NamedTuple):
    children_seconds: float = 0.0
    memory: int = 0
    process_tree: tuple[int, ...] = ()
    runnable: bool = False
    exited: bool = False


class Child:
    """One bot process and its pipes. The three callables are attributes, because they are called at every move."""

    pid: int
    scratch_folder: str
    write: Callable[[bytes], int]
    """Sends some of the bytes without blocking. It may raise BlockingIOError or BrokenPipeError."""
    read: Callable[[int], bytes | None]
    """Returns up to that many bytes of the reply, None if there are none yet, or b"" if the pipe is closed."""
    clock: Callable[[], float]
    """Returns the CPU time of the process, without its children."""
    clock_error = 0.0
    """The most by which two readings of `clock` can overstate the time between them."""

    def wait(self, milliseconds: int) -> bool:
        """Wait at most that long, and add any output to the log. Return whether `read` has something to return."""
        raise NotImplementedError

    def take_output(self) -> None:
        """Add everything that the bot has printed so far to the log."""
        raise NotImplementedError

    def measure(self, memory_limit: int) -> ProcessUsage:
        raise NotImplementedError

    def seconds_asleep(self, idle: float, observed: float) -> float:
        """Return how much of an exchange's idle time was sleep. `measure` saw `observed` seconds of sleep."""
        raise NotImplementedError

    def request_stack(self) -> None:
        """Ask a Python bot to print its stack."""
        raise NotImplementedError

    def is_parent_idle(self) -> bool:
        """Return whether no code runs for this bot outside its own process and that process's descendants."""
        return True

    def check_exit_status(self, status: int) -> None:
        """Raise an exception if this exit status is not the bot's fault."""

    def end(self, grace: float) -> tuple[int, int]:
        """End the bot and every process that it started. Return its exit status and its peak memory in kB."""
        raise NotImplementedError

    def detach(self) -> int:
        """Leave the process running, as a warm parent or for a ReusingSpawner. Return its memory in kB, or 0."""
        raise NotImplementedError

    def begin_seating(self, log: OutputLog, on_detach: Callable[["Child"], None]) -> None:
        """For a ReusingSpawner: use another log from now on, and count the CPU time from zero."""
        raise NotImplementedError


class Spawner:
    """Starts bot processes."""

    @property
    def scratch(self) -> str:
        """The folder that contains every bot's scratch folder."""
        raise NotImplementedError

    def start(self, log: OutputLog, extra: list[int]) -> Child:
        """`extra` are file descriptors to pass on. Only a warm start has any."""
        raise NotImplementedError


class ReusingSpawner(Spawner):
    """Hands out its detached processes again. Only house bots may use it: they remember nothing between games."""

    def __init__(self, launcher: Spawner) -> None:
        self._launcher = launcher
        self.idle: list[Child] = []

    @property
    def scratch(self) -> str:
        return self._launcher.scratch

    def start(self, log: OutputLog, extra: list[int]) -> Child:
        child = self.idle.pop() if self.idle else self._launcher.start(log, extra)
        child.begin_seating(log, on_detach=self.idle.append)
        return child


class Launcher(Spawner, AbstractContextManager["Launcher"]):
    """A worker's Spawner. Its bots end when it is closed, or when the worker dies."""

    can_fork = False
    cold_start_reasons: Mapping[str, str] = {}
    """For each bot that cannot be forked, the reason."""

    def __init__(self) -> None:
        self._reusing: dict[str, ReusingSpawner] = {}

    def reusing(self, restrictions: str) -> ReusingSpawner:
        """Return the Spawner for house bots. A sandbox is permanent, so each set of restrictions has its own."""
        return self._reusing.setdefault(restrictions, ReusingSpawner(self))

    def _end_idle_processes(self) -> None:
        for spawner in self._reusing.values():
            while spawner.idle:
                spawner.idle.pop().end(grace=0)

    def pinned_to_core(self, core: int | None) -> AbstractContextManager[None]:
        """Keep this process and its bots on one core. None means the current core."""
        return nullcontext()

    def close(self) -> None:
        raise NotImplementedError

    def __exit__(self, *_: object) -> None:
        self.close()


class Backend:
    """What differs between systems. A method with a body has the answer of a system that lacks the feature."""

    # The machine

    def unsupported_reason(self) -> str:
        """Return why bots cannot be sandboxed on this machine, or "" if they can."""
        raise NotImplementedError

    def old_kernel_warning(self) -> str:
        """Return a warning about harmless things that the sandbox must forbid here, or ""."""
        return ""

    def can_move_files(self) -> bool:
        """Return whether a sandboxed process can move a file from one of its folders to another."""
        return True

    def cores(self) -> list[int]:
        return list(range(os.cpu_count() or 1))

    def cpu_count(self) -> int:
        """Return how many processes can run at full speed."""
        return len(self.cores())

    def warm_megabytes(self, workers: int) -> float:
        """Return how much memory each worker may use for warm starts."""
        return 0

    def out_of_memory_kills(self) -> int:
        """Return how many processes the system has killed for lack of memory since it started."""
        return 0

    # In arena's own processes

    def new_launcher(self, host_module: str, warm_megabytes: float) -> Launcher:
        """The host module has `run(scratch)`, which runs in each bot's process, and `preload()`."""
        raise NotImplementedError

    def start_command(
        self,
        command: Sequence[str],
        folder: Path,
        variables: Mapping[str, str],
        sandbox: CommandSandbox | None,
        output: IO[bytes],
    ) -> AbstractContextManager[RunningCommand]:
        """Start a command. It is killed with its children at the end of the block, or if this process dies."""
        raise NotImplementedError

    def end_with_parent(self, parent: int) -> None:
        """Make sure that this process ends when its parent does."""
        raise NotImplementedError

    def shared_file(self) -> int:
        """Return the descriptor of a new file with no name, which two processes can map."""
        with tempfile.TemporaryFile() as file:
            return os.dup(file.fileno())

    def queue_timer(self) -> Callable[[], float]:
        """Return a function that says how long this process has waited for a core since its last call."""
        return lambda: 0.0

    def prepare_paths(self, paths: Iterable[str]) -> None:
        """Get ready to let a sandboxed process read these paths."""

    # In a bot's process

    def limit_resources(self, memory_mb: int, scratch_mb: int) -> None:
        """Have the system enforce what it can. The referee also checks both limits from outside."""

    def has_other_threads(self) -> bool:
        """Return whether this process has a thread that `enter_sandbox` would not restrict."""
        return False

    def enter_sandbox(self, readable: ReadablePaths, scratch: str, network: bool) -> None:
        """Restrict this process for good."""

    def park(self, scratch: str, is_sandboxed: bool) -> None:
        """Become a warm parent. This returns only in each forked child."""
        raise NotImplementedError


@cache
def current_backend() -> Backend:
    """Return the Linux backend if it works here, and otherwise the portable one."""
    chosen = os.environ.get(BACKEND_VARIABLE, "").strip().lower()
    if chosen not in ("", "portable"):
        raise InputError(f'{BACKEND_VARIABLE} is {chosen!r:.40}. Set it to "portable", or unset it.')
    if sys.platform != "linux":
        reason = "arena has a sandbox only for Linux"
    elif chosen:
        reason = f"{BACKEND_VARIABLE} is set to portable"
    else:
        linux = import_module("arena.sandbox.linux.backend")
        if not (reason := linux.missing_feature()):
            return cast(Backend, linux.LinuxBackend())
    return cast(Backend, import_module("arena.sandbox.portable.backend").PortableBackend(reason))


def unsupported_reason() -> str:
    return current_backend().unsupported_reason()


def is_inside_a_bot() -> bool:
    return getattr(getattr(sys.modules["__main__"], "__spec__", None), "name", "") in BOT_MAIN_MODULES
