"""A plugin that is installed beside arena."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, Self

from arena import games, validation
from arena.entrants.entrant import InstallContext, PythonEntrant, Readers
from arena.entrants.files import fingerprints
from arena.plugins import discovery, distributions
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin

HOUSE_RANDOM = "arena_bots.uniform:Uniform"
HOUSE_BOTS = (
    HOUSE_RANDOM,
    "arena_bots.greedy:Greedy",
    "arena_bots.tactician:Tactician",
    "arena_bots.ismcts:Ismcts",
)
"""The first four, which never change how they play, whatever their code."""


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
            return replace(self._as_listed(listing), own_files=own_files, fingerprint=fingerprints.HOUSE)
        if listing.target in discovery.LATER_HOUSE_BOTS:  # It plays by the evaluations, so they count as its code.
            own_files += tuple(map(str, sorted(Path(games.__file__).parent.glob("*/*.npz"))))
        return self._as_listed(listing)._with_files(own_files)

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
    own_files = discovery.code_paths(HOUSE_RANDOM)
    return Installed(
        name=name,
        bot="random",
        target=HOUSE_RANDOM,
        distribution=distributions.ARENA,
        own_files=own_files,
        fingerprint=fingerprints.HOUSE,
    )


def plays_at_random(identity: dict[str, Any]) -> bool:
    """Whether it is our own `random`. No submission can have the house's fingerprint."""
    return (identity.get("class"), identity.get("code")) == (HOUSE_RANDOM, fingerprints.HOUSE)
