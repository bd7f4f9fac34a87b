"""Tries a version before it plays, under the league's own limits and confinement."""

import os
import site
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import arena
from arena.checking import compliance
from arena.config.tournament_file import Tournament
from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant
from arena.errors import Say
from arena.league import resuming
from arena.referee.sandbox_config import SandboxConfig
from arena.sandbox import confinement
from arena.sandbox.confinement import Grants
from arena.workers.batch import load_bots
from arena.workers.pool import LocalPool, Pool, cores


class Finding(NamedTuple):
    games: list[str]
    failure: str = ""


@dataclass(frozen=True)
class Examiner:
    """This one asks only that a new version loads."""

    tournament: Tournament
    conditions: SandboxConfig
    pool: Pool
    seed: int
    say: Say

    def circumstances(self, grants: Grants) -> object:
        """While these stay the same, so does the finding."""
        return [
            arena.__version__,
            list(self.tournament.setups),
            resuming.hash_of(grants, self.seed, self.conditions),
            self.tournament.build_seconds,
            self._installed,
        ]

    @cached_property
    def _installed(self) -> list[list[str]]:
        """List the machine's programs and Python packages, since a submission may have failed for lack of one."""
        folders = [*confinement.PATH.split(os.pathsep), *site.getsitepackages()]
        names = [sorted(os.listdir(folder)) for folder in folders if os.access(folder, os.R_OK)]
        return [[ascii(name) for name in inside if name != "__pycache__"] for inside in names]

    def of_new_versions(self, entrants: Sequence[Entrant]) -> list[Finding]:
        return self._load(entrants)

    def of_old_versions(self, entrants: Sequence[Entrant]) -> list[Finding]:
        return [Finding([]) for _ in entrants]

    def _load(self, entrants: Sequence[Entrant]) -> list[Finding]:
        results = load_bots(self.pool, entrants, self.conditions)
        return [
            Finding(result.games, compliance.describe_load_failure(entrant, result))
            for entrant, result in zip(entrants, results, strict=True)
        ]


@dataclass(frozen=True)
class Checker(Examiner):
    """A new version plays the games of `arena check`, on this machine. An old one must still load."""

    deals: int = compliance.DEFAULT_DEALS

    def of_new_versions(self, entrants: Sequence[Entrant]) -> list[Finding]:
        self.say(f"Checking {len(entrants):,} new submission{'s' * (len(entrants) > 1)}.")
        workers = min(self.pool.size, len(cores()))
        conditions = replace(self.conditions, share=LocalPool(workers).share(self.tournament.plan.players))
        verdicts = compliance.check_all(entrants, conditions, self._setups, self.deals, workers, is_brief=True)
        return [Finding(verdict.loaded.games, verdict.failure()) for verdict in verdicts]

    def of_old_versions(self, entrants: Sequence[Entrant]) -> list[Finding]:
        return self._load(entrants)

    def _setups(self, claimed: list[str]) -> list[Setup]:
        return [setup for game, setup in self.tournament.setups.items() if game in claimed]
