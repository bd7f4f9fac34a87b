"""What all bots of a league run under."""

import os
from dataclasses import dataclass, replace

from arena.entrants import privacy
from arena.entrants.entrant import Entrant, InstallContext
from arena.errors import Say
from arena.games import BUILT_IN
from arena.plugins import discovery
from arena.plugins.games import GAMES
from arena.plugins.limits import Limits
from arena.sandbox import confinement, scratch, working_folder


@dataclass(frozen=True)
class SandboxConfig:
    limits: Limits = Limits()  # noqa: RUF009 - it is frozen
    confined: bool = True
    secrets: tuple[str, ...] = ()
    """Paths that no grant opens."""
    share: scratch.Room = scratch.Room()  # noqa: RUF009 - it is a tuple
    games: tuple[str, ...] = ()
    """Those that will be played, where that is known."""
    spies_on_clocks: bool = False
    """Whether a Python bot faults as soon as it is seen to watch a clock. `arena check` asks in this way."""
    private: tuple[str, ...] = ()
    """Paths that hold entrants. A bot cannot read them merely because they lie under a system folder."""

    @property
    def room(self) -> scratch.Room:
        return self.share.within(self.limits.memory_mb)

    def intake(self, say: Say) -> InstallContext:
        return InstallContext(say, self.secrets, self.confined, private=self.private)


@dataclass(frozen=True)
class Instructions:
    """All that a new process is told before it is confined."""

    entrant: Entrant
    limits: Limits
    scratch_mb: int
    variables: dict[str, str]
    readable: confinement.Readable | None
    """None where confinement is off."""
    layout: working_folder.Layout
    game_modules: list[str]
    """Of the games that plugins add, which any bot may import."""
    games: tuple[str, ...]
    """To import before confinement, since a game is trusted and its failure is no bot's."""
    spies_on_clocks: bool


def instructions_for(entrant: Entrant, conditions: SandboxConfig) -> Instructions:
    game_modules = [listing.target for listing in GAMES.plugins()]
    needed = [*entrant.needed_paths(), *(path for target in game_modules for path in discovery.code_paths(target))]
    grants = entrant.all_grants()
    hidden = privacy.hidden(conditions.secrets, conditions.private, entrant.installed_as)
    readable = confinement.readable_paths(tuple(needed), grants, hidden) if conditions.confined else None
    variables = confinement.environment(grants)
    secrets = tuple(map(os.path.realpath, conditions.secrets))
    layout = working_folder.plan(entrant.start_folder(), entrant.paths_at_hand(), secrets)
    plugin_games = tuple(game for game in conditions.games if game not in BUILT_IN)
    limits, scratch_mb = conditions.limits, conditions.room.megabytes
    entrant = replace(entrant, origin=None)  # Its URL may hold a password.
    return Instructions(
        entrant,
        limits,
        scratch_mb,
        variables,
        readable,
        layout,
        game_modules,
        plugin_games,
        conditions.spies_on_clocks,
    )
