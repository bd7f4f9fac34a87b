"""The sandbox settings of a league, and the startup configuration that they give each bot's process."""

import os
from dataclasses import dataclass, replace

from arena.entrants import privacy
from arena.entrants.entrant import Entrant, InstallContext
from arena.errors import Say
from arena.games import BUILT_IN
from arena.plugins import discovery
from arena.plugins.games import GAMES
from arena.plugins.limits import Limits
from arena.sandbox import restrictions, scratch, working_folder
from arena.sandbox.backend import ReadablePaths


@dataclass(frozen=True)
class SandboxConfig:
    limits: Limits = Limits()  # noqa: RUF009 - it is frozen
    is_sandboxed: bool = True
    secrets: tuple[str, ...] = ()
    """Paths that no permission makes readable."""
    disk_share: scratch.ScratchQuota = scratch.ScratchQuota()  # noqa: RUF009 - it is a tuple
    games: tuple[str, ...] = ()
    """The games that will be played, if they are known."""
    detects_clock_use: bool = False
    """Whether a Python bot faults as soon as it reads a clock. Only `arena check` sets this."""
    entrant_paths: tuple[str, ...] = ()
    """Paths that contain entrants. They are hidden even if they are inside a system folder."""

    @property
    def scratch_quota(self) -> scratch.ScratchQuota:
        return self.disk_share.within(self.limits.memory_mb)

    def install_context(self, say: Say) -> InstallContext:
        return InstallContext(say, self.secrets, self.is_sandboxed, entrant_paths=self.entrant_paths)


@dataclass(frozen=True)
class StartupConfig:
    """Everything that a new process receives before it enters the sandbox."""

    entrant: Entrant
    limits: Limits
    scratch_mb: int
    variables: dict[str, str]
    readable: ReadablePaths | None
    """None if the sandbox is off."""
    layout: working_folder.FolderLayout
    game_modules: list[str]
    """The modules of plugin games, which any bot may import."""
    games: tuple[str, ...]
    """The games to import before entering the sandbox, so that their failures are not charged to a bot."""
    detects_clock_use: bool


def startup_key(entrant: Entrant, sandbox: SandboxConfig) -> str:
    """Return a text that differs whenever `build_startup_config` would, and is much quicker to make."""
    return repr((entrant, replace(sandbox, games=_plugin_games(sandbox))))


def _plugin_games(sandbox: SandboxConfig) -> tuple[str, ...]:
    return tuple(game for game in sandbox.games if game not in BUILT_IN)


def build_startup_config(entrant: Entrant, sandbox: SandboxConfig) -> StartupConfig:
    game_modules = [entry.target for entry in GAMES.plugins()]
    needed = [*entrant.needed_paths(), *(path for target in game_modules for path in discovery.code_paths(target))]
    permissions = entrant.all_permissions()
    hidden = privacy.hidden_paths(sandbox.secrets, sandbox.entrant_paths, entrant.plugin_distribution)
    secrets = tuple(map(os.path.realpath, sandbox.secrets))
    return StartupConfig(
        entrant=replace(entrant, origin=None),  # The origin's URL may contain a password.
        limits=sandbox.limits,
        scratch_mb=sandbox.scratch_quota.megabytes,
        variables=restrictions.environment(permissions),
        readable=restrictions.readable_paths(tuple(needed), permissions, hidden) if sandbox.is_sandboxed else None,
        layout=working_folder.plan(entrant.start_folder(), entrant.relative_paths(), secrets),
        game_modules=game_modules,
        games=_plugin_games(sandbox),
        detects_clock_use=sandbox.detects_clock_use,
    )
