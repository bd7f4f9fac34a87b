"""The interface for starting and ending bot processes, and the constants that both sides of it share."""

from struct import Struct
from typing import Final

INBOX: Final = 3
OUTBOX: Final = 4
CONTROL: Final = 5
"""The socket on which a warm parent receives the pipes for each child."""

# To the supervisor: the id of a process to end (0 starts one), and its grace period in seconds.
REQUEST = Struct("<qd")
ANSWER = Struct("<qqq")  # From the supervisor: the process id, its exit status and its peak memory in kB.
STILL_RUNNING = 1000
COLD_START_STATUS = 86
"""The exit status with which a warm parent's child asks for a cold start."""


class Spawner:
    """Starts bot processes. It is either a worker's Launcher, or a WarmParent that has imported the bot."""

    @property
    def scratch(self) -> str:
        """The folder that contains every bot's scratch folder."""
        raise NotImplementedError

    def scratch_of(self, pid: int) -> str:
        raise NotImplementedError

    def spawn(self, pipes: list[int]) -> int:
        raise NotImplementedError

    def end(self, pid: int, grace: float = 0) -> tuple[int, int]:
        """End a bot and every process that it started. Return its exit status and its peak memory in kB."""
        raise NotImplementedError

    def is_parent_idle(self, pid: int) -> bool:
        """Return whether no code runs for this bot outside its own process and that process's descendants."""
        return True

    def check_exit_status(self, status: int) -> None:
        """Raise an exception if this exit status is not the bot's fault."""
