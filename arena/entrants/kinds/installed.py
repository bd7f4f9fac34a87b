"""A plugin that is installed beside arena."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, NamedTuple, Self

from arena import validation
from arena.entrants.entrant import InstallContext, PythonEntrant, Readers
from arena.plugins import discovery, distributions
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin

HOUSE = "house"
"""Begins the fingerprint of each house bot. Every other fingerprint is a hash."""
HOUSE_RANDOM = "arena_bots.uniform:Uniform"


class HouseBot(NamedTuple):
    """A bot that ships with arena."""

    version: int
    """Raise this when the bot's play changes. Other changes to its code then leave stored leagues valid."""
    is_preloaded: bool = True
    """False for a bot that imports a large library, which would slow down the start of every other bot."""

    @property
    def fingerprint(self) -> str:
        return HOUSE if self.version == 1 else f"{HOUSE} {self.version}"


HOUSE_BOTS = {
    HOUSE_RANDOM: HouseBot(version=1),
    "arena_bots.greedy:Greedy": HouseBot(version=1),
    "arena_bots.tactician:Tactician": HouseBot(version=1),
    "arena_bots.ismcts:Ismcts": HouseBot(version=1),
    "arena_bots.champion:Champion": HouseBot(version=1, is_preloaded=False),
}


@dataclass(frozen=True, kw_only=True)
class Installed(PythonEntrant):
    KEY = "bot"

    bot: str = ""
    """The entry point's name."""
    target: str = ""
    """Its value."""
    distribution: str = ""

    @classmethod
    def readers(cls, folder: Path) -> Readers:
        return {"bot": validation.text}

    def _find(self, intake: InstallContext) -> Self:
        listing = discovery.find(self.bot or self.name, discovery.listings(discovery.BOTS))
        own_files = discovery.code_paths(listing.target)
        if listing.target in HOUSE_BOTS:
            return self._as_listed(listing)._as_house_bot()
        return self._as_listed(listing)._with_files(own_files)

    def _as_house_bot(self) -> Self:
        house, own_files = HOUSE_BOTS[self.target], discovery.code_paths(self.target)
        return replace(self, own_files=own_files, fingerprint=house.fingerprint, is_preloaded=house.is_preloaded)

    def _as_listed(self, listing: discovery.Listing) -> Self:
        return replace(
            self,
            bot=listing.name,
            target=listing.target,
            distribution=listing.distribution,
            version=listing.release,
        )

    @property
    def installed_as(self) -> str:
        return self.distribution

    def private_paths(self) -> list[str]:
        return []  # Every installed plugin is hidden from the others, whether it plays or not.

    def usual_name(self) -> str:
        return self.bot

    def written(self, relative: Callable[[str], str]) -> dict[str, Any]:
        return {"bot": self.bot}

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"class": self.target}

    def _modules(self) -> dict[str, ModuleSpec | None]:
        return super()._modules() | self._own_module()

    def _own_module(self) -> dict[str, ModuleSpec | None]:
        return discovery.top_modules([self.target])

    def load(self, limits: Limits) -> Plugin:
        return Plugin(discovery.load(self.target), self.settings, limits)


def house_random(name: str) -> Installed:
    """Found by its class, so that a plugin which claims its name cannot take its place."""
    return Installed(name=name, bot="random", target=HOUSE_RANDOM, distribution=distributions.ARENA)._as_house_bot()


def plays_at_random(identity: dict[str, Any]) -> bool:
    """Whether it is our own `random`. No submission can have the house's fingerprint."""
    return identity.get("class") == HOUSE_RANDOM and identity["code"].startswith(HOUSE)
