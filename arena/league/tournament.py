"""The types that take a league from its configuration to the entrants of one night.

`resolving.py` turns a TournamentConfig into a Tournament. Its IntakePolicy turns that into a Lineup, which
`run.py` plays.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from arena.config.model import TournamentConfig
from arena.entrants.entrant import Entrant, InstallContext
from arena.errors import InputError, Say
from arena.formats.format import Field, Plan
from arena.league.bot_inputs import BotInputs
from arena.referee.sandbox_config import SandboxConfig
from arena.store import folders
from arena.store.reader import StoredEntrant
from arena.store.state import Circumstances, GameSettings, LeagueSettings, LimitChange
from arena.store.submissions import SubmissionStatus, Version
from arena.workers.pool import Pool

NOT_SET = "not set"


class MatchOptions(NamedTuple):
    """What `arena versus` changes about a league. A tournament file cannot set these."""

    block_size: int


@dataclass(frozen=True, kw_only=True)
class Tournament:
    """A configuration whose listed bots have been found and installed."""

    config: TournamentConfig
    results: Path
    intake: "IntakePolicy"
    listed: tuple[Entrant, ...] = ()
    """The entrants under `bots`, or those that take its place."""
    withdraws_missing: bool = False
    """Whether a night may begin although most submissions have disappeared."""
    match: MatchOptions | None = None

    @property
    def folder(self) -> Path:
        return self.results / self.config.name

    @property
    def secrets(self) -> tuple[str, ...]:
        """The paths that no bot and no build may read."""
        return tuple(
            os.path.abspath(path) for path in (self.results, self.config.source, self.config.roster_file) if path
        )

    @property
    def private_folders(self) -> tuple[str, ...]:
        """The folders that usually hold the league's entrants."""
        own_folder = self.config.source and self.config.source.parent
        return tuple(os.path.abspath(folder) for folder in (own_folder, self.config.submissions) if folder)

    def is_stored(self) -> bool:
        """Return whether the league has been run before. Raise if its database has been lost."""
        if (self.folder / folders.DATABASE).exists():
            return True
        if (self.folder / folders.RESOLVED).exists() and not self.folder.samefile(self.config.folder):
            database = self.folder / folders.DATABASE
            raise InputError(f"{database} is missing. Restore it, or add --fresh to start again.")
        return False


@dataclass(frozen=True)
class RunContext:
    """What the steps of one run share."""

    tournament: Tournament
    sandbox: SandboxConfig
    pool: Pool
    seed: int
    say: Say

    @property
    def config(self) -> TournamentConfig:
        return self.tournament.config

    @property
    def install_context(self) -> InstallContext:
        return self.sandbox.install_context(self.say)._replace(build_seconds=self.config.build_seconds)


@dataclass(frozen=True)
class SecondChances:
    """Changes for bots that were benched or broken. They are stored only if the run has a game to play."""

    circumstances: dict[str, Circumstances] = field(default_factory=dict)
    reloaded: Sequence[StoredEntrant] = ()
    """The known entrants that were loaded again. They may now play other games."""
    repaired: Sequence[str] = ()
    """The bots that were benched or did not load, and whose circumstances have changed."""
    pardoned: Sequence[str] = ()
    """The bots that come off the bench."""


@dataclass(frozen=True, kw_only=True)
class Lineup:
    """Who plays on one night. The plan, the field and the entrants all name a bot by its key."""

    config: TournamentConfig
    night: int
    plan: Plan
    field: Field
    playing: Sequence[Entrant]
    inputs: Mapping[str, BotInputs]
    entered: Sequence[Entrant]
    """The entrants for the resolved file, under their own names."""
    to_store: Sequence[StoredEntrant]
    disqualified: Sequence[str]
    """The names under `disqualified`, correctly spelled."""
    disqualified_keys: Sequence[str]
    new_versions: Sequence[Version] = ()
    statuses: Sequence[SubmissionStatus] = ()
    second_chances: SecondChances = SecondChances()
    limit_changes: Sequence[LimitChange] = ()
    has_a_table: bool = True
    """False if too few entrants play any one game."""


class IntakePolicy:
    """Decides which version of each entrant plays. It is chosen once, when the tournament is resolved."""

    accepts_updates: bool
    """Whether a changed submission becomes a new version."""

    def validate(self, tournament: Tournament) -> Tournament:
        """Raise for any mistake that can be found before the run changes anything, and return the tournament."""
        raise NotImplementedError

    def admit(self, run: RunContext) -> Lineup:
        """Collect and check the entrants. The caller holds the league's lock."""
        raise NotImplementedError


def league_settings(config: TournamentConfig, plan: Plan, seed: int) -> LeagueSettings:
    setups = config.rules.setups
    return LeagueSettings(
        format=config.format.name,
        players=plan.players,
        deals=plan.deals,
        seed=seed,
        limits=config.rules.limits.to_dict(),
        games={game: GameSettings(setup.game.rules_version, dict(setup.options)) for game, setup in setups.items()},
        format_keys=dict(plan.keys),
        confinement=config.rules.confinement,
        is_season=config.format.is_season,
        rate_by=config.rules.rate_by,
    )


def seeding_keys(config: TournamentConfig) -> dict[str, Any]:
    """Return `seeding` and `top` as they are stored. The result is empty if the file has neither."""
    if not (config.seeding or config.top):
        return {}
    return {"seeding": config.seeding or NOT_SET, "top": config.top or NOT_SET}
