"""Tests a version before it plays, under the league's own limits and sandbox."""

import os
import site
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import arena
from arena.checking import compliance
from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant
from arena.league.admission import permissions_hash
from arena.league.tournament import RunContext
from arena.sandbox import restrictions
from arena.sandbox.backend import current_backend
from arena.sandbox.restrictions import Permissions
from arena.wording import count
from arena.workers.batch import load_bots
from arena.workers.pool import LocalPool


class CheckOutcome(NamedTuple):
    games: list[str]
    """The games that the bot plays, if it was asked."""
    failure: str = ""


@dataclass(frozen=True)
class LoadCheck:
    """A new version must load. An old version is not tested."""

    run: RunContext

    def check_new(self, entrants: Sequence[Entrant]) -> list[CheckOutcome]:
        return self._load(entrants)

    def check_old(self, entrants: Sequence[Entrant]) -> list[CheckOutcome]:
        return [CheckOutcome([]) for _ in entrants]

    def cache_key(self, grants: Permissions) -> object:
        """Return everything, other than a submission's files, that the outcome of its check depends on."""
        config = self.run.config
        permissions = permissions_hash(grants, self.run)
        return [arena.__version__, config.rules.games, permissions, config.build_seconds, self._installed_software]

    @cached_property
    def _installed_software(self) -> list[list[str]]:
        """List the machine's programs and Python packages, since a submission may have failed for lack of one."""
        folders = [*restrictions.PATH.split(os.pathsep), *site.getsitepackages()]
        listings = [sorted(os.listdir(folder)) for folder in folders if os.access(folder, os.R_OK)]
        return [[ascii(name) for name in names if name != "__pycache__"] for names in listings]

    def _load(self, entrants: Sequence[Entrant]) -> list[CheckOutcome]:
        results = load_bots(self.run.pool, entrants, self.run.sandbox)
        return [
            CheckOutcome(result.games, compliance.describe_load_failure(entrant, result))
            for entrant, result in zip(entrants, results, strict=True)
        ]


@dataclass(frozen=True)
class PlayCheck(LoadCheck):
    """A new version plays the games of `arena check`, on this machine. An old version must still load."""

    deals: int = compliance.DEFAULT_DEALS
    unproven: Collection[str] = ()
    """The old versions that must play those games again, because they may not meet the present limits."""

    def check_new(self, entrants: Sequence[Entrant]) -> list[CheckOutcome]:
        self.run.say(f"Checking {count(len(entrants), 'new bot')}.")
        return self._play(entrants)

    def cache_key(self, grants: Permissions) -> object:
        return [super().cache_key(grants), self.run.config.rules.limits.to_dict()]

    def _play(self, entrants: Sequence[Entrant]) -> list[CheckOutcome]:
        workers = min(self.run.pool.size, current_backend().cpu_count())
        sandbox = replace(self.run.sandbox, disk_share=LocalPool(workers).disk_share(self.run.config.rules.players))
        results = compliance.check_all(entrants, sandbox, self._setups, self.deals, workers, is_brief=True)
        return [CheckOutcome(result.loaded.games, result.failure()) for result in results]

    def check_old(self, entrants: Sequence[Entrant]) -> list[CheckOutcome]:
        outcomes = dict(zip((entrant.name for entrant in entrants), self._load(entrants), strict=True))
        if again := [entrant for entrant in entrants if entrant.name in self.unproven]:
            self.run.say(f"Checking {count(len(again), 'bot')} again, under the changed limits.")
            outcomes.update(zip((entrant.name for entrant in again), self._play(again), strict=True))
        return list(outcomes.values())

    def _setups(self, supported: list[str]) -> list[Setup]:
        return [setup for game, setup in self.run.config.rules.setups.items() if game in supported]
