"""Gives an entrant a process, and the protocol that it speaks."""

from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant, PythonEntrant
from arena.referee.bot_process import BotProcess
from arena.referee.json_protocol import CommandBot
from arena.referee.python_protocol import PythonBot
from arena.referee.sandbox_config import SandboxConfig
from arena.sandbox.launcher import Launcher


def new_launcher(warm_megabytes: float = 0) -> Launcher:
    return Launcher("arena.referee.host", warm_megabytes)


def process_for(
    entrant: Entrant, setup: Setup | None, conditions: SandboxConfig, launcher: Launcher, retry: bool = False
) -> BotProcess:
    """With no setup, it can only be loaded."""
    protocol = PythonBot if isinstance(entrant, PythonEntrant) else CommandBot
    return protocol(entrant, setup, conditions, launcher, retry)
