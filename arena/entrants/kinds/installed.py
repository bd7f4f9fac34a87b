"""An entrant that is a plugin installed beside arena. The house bots are of this kind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, NamedTuple, Self

from arena import validation
from arena.entrants.entrant import InstallContext, KeyReaders, PythonEntrant
from arena.plugins import discovery, distributions
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin

HOUSE = "house"
"""The prefix of every house bot's fingerprint. All other fingerprints are hashes."""
HOUSE_RANDOM = "arena_bots.uniform:Uniform"


class HouseBot(NamedTuple):
    version: int
    """Raise this when the bot's play changes. Other changes to its code then leave stored leagues valid."""
    at_two_seats_since: int | None = None
    """The first version that plays as this one does at two seats. A two-seat league from then can be resumed."""
    is_preloaded: bool = True
    """False for a bot that imports a large library, which would slow down the start of every other bot."""

    @property
    def fingerprint(self) -> str:
        return _house_fingerprint(self.version)


def _house_fingerprint(version: int) -> str:
    return HOUSE if version == 1 else f"{HOUSE} {version}"


HOUSE_BOTS = {
    HOUSE_RANDOM: HouseBot(version=1),
    "arena_bots.greedy:Greedy": HouseBot(version=1),
    "arena_bots.tactician:Tactician": HouseBot(version=1),
    "arena_bots.ismcts:Ismcts": HouseBot(version=1),
    "arena_bots.champion:Champion": HouseBot(version=2, at_two_seats_since=1, is_preloaded=False),
}


@dataclass(frozen=True, kw_only=True)
class InstalledEntrant(PythonEntrant):
    KEY = "bot"

    bot: str = ""
    """The entry point's name."""
    target: str = ""
    """The entry point's value, such as `module:Class`."""
    distribution: str = ""

    @classmethod
    def key_readers(cls, folder: Path) -> KeyReaders:
        return {"bot": validation.text}

    def check_exists(self) -> None:
        discovery.find(self.bot or self.name, discovery.entry_points(discovery.BOTS))

    def _find(self, context: InstallContext) -> Self:
        entry = discovery.find(self.bot or self.name, discovery.entry_points(discovery.BOTS))
        if entry.target in HOUSE_BOTS:
            return self._with_entry_point(entry)._as_house_bot()
        return self._with_entry_point(entry)._with_files(discovery.code_paths(entry.target))

    def _as_house_bot(self) -> Self:
        house, own_files = HOUSE_BOTS[self.target], discovery.code_paths(self.target)
        return replace(self, own_files=own_files, fingerprint=house.fingerprint, is_preloaded=house.is_preloaded)

    def _with_entry_point(self, entry: discovery.EntryPoint) -> Self:
        return replace(
            self, bot=entry.name, target=entry.target, distribution=entry.distribution, version=entry.release
        )

    @property
    def plugin_distribution(self) -> str:
        return self.distribution

    def private_paths(self) -> list[str]:
        return []  # Every installed plugin is hidden from the others, whether it plays or not.

    def default_name(self) -> str:
        return self.bot

    def to_toml(self, relative: Callable[[str], str]) -> dict[str, Any]:
        return {"bot": self.bot}

    def plays_as(self, fingerprint: str, players: int) -> bool:
        house = HOUSE_BOTS[self.target] if self.fingerprint.startswith(HOUSE) else None
        if house and house.at_two_seats_since and players == 2:
            return fingerprint in map(_house_fingerprint, range(house.at_two_seats_since, house.version + 1))
        return super().plays_as(fingerprint, players)

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"class": self.target}

    def _modules(self) -> dict[str, ModuleSpec | None]:
        return super()._modules() | self._own_module()

    def _own_module(self) -> dict[str, ModuleSpec | None]:
        return discovery.top_modules([self.target])

    def load(self, limits: Limits) -> Plugin:
        return Plugin(discovery.load(self.target), self.settings, limits)


def house_random(name: str) -> InstalledEntrant:
    """Return the house bot `random`, by its class, so that a plugin with that name cannot replace it."""
    entrant = InstalledEntrant(name=name, bot="random", target=HOUSE_RANDOM, distribution=distributions.ARENA)
    return entrant._as_house_bot()


def plays_at_random(identity: dict[str, Any]) -> bool:
    """Return whether this is the house bot `random`. No submission can have a house fingerprint."""
    return identity.get("class") == HOUSE_RANDOM and identity["code"].startswith(HOUSE)
