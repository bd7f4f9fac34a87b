"""Creates the launcher, and the right kind of BotProcess for an entrant."""

from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant, PythonEntrant
from arena.referee.bot_process import BotProcess
from arena.referee.json_protocol import CommandBot
from arena.referee.python_protocol import PythonBot
from arena.referee.sandbox_config import SandboxConfig
from arena.sandbox.launcher import Launcher


def new_launcher(warm_megabytes: float = 0) -> Launcher:
    return Launcher("arena.referee.host", warm_megabytes)


def new_bot_process(
    entrant: Entrant, setup: Setup | None, sandbox: SandboxConfig, launcher: Launcher, retry: bool = False
) -> BotProcess:
    """If `setup` is None, the bot can be loaded but cannot play."""
    protocol = PythonBot if isinstance(entrant, PythonEntrant) else CommandBot
    return protocol(entrant, setup, sandbox, launcher, retry)
