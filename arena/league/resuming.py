"""What a run takes over from the runs before it, and when benched bots get a new chance.

A run that was stopped must carry on to the same games, so stopping pardons nobody. There is a pardon when a
finished league goes on, and when the organiser has changed what a benched bot is given.
"""

import json
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.config.tournament_file import Tournament
from arena.entrants.files import fingerprints
from arena.errors import InputError
from arena.league import changes
from arena.referee.sandbox_config import SandboxConfig
from arena.sandbox.confinement import Grants
from arena.standings.bench import Bench
from arena.store import folders
from arena.store.reader import Store, StoredEntrant, reading
from arena.workers.units import LoadResult


class Circumstances(NamedTuple):
    """What a bot last played under."""

    grants: str
    loads: bool


@dataclass(frozen=True)
class Past:
    seed: int
    games: dict[str, list[str]] = field(default_factory=dict)
    """Those that each known entrant plays; none if it has been disqualified from the start."""
    circumstances: dict[str, Circumstances] = field(default_factory=dict)
    """Format 1 kept none."""
    benched: frozenset[str] = frozenset()
    finished: bool = False
    has_a_new_game: bool = False
    """A bot that claims every game may play one that was not installed when it entered."""

    def is_in_doubt(self, bot: str) -> bool:
        """Whether to try loading it before the games."""
        loaded_before = bot in self.circumstances and self.circumstances[bot].loads
        return self.has_a_new_game or bot in self.benched or not loaded_before


@dataclass(frozen=True)
class Review:
    """What to store and to say, once there is a game to play."""

    circumstances: dict[str, Circumstances]
    entrants: list[StoredEntrant]
    """The known ones that have been loaded again, whose games may turn out to be others."""
    mended: list[str]
    """The bots that were benched or did not load, and whose circumstances have changed."""
    pardoned: list[str]


def is_stored(tournament: Tournament, folder: Path) -> bool:
    if (folder / folders.DATABASE).exists():
        return True
    if (folder / folders.RESOLVED).exists() and not folder.samefile((tournament.source or Path()).parent):
        raise InputError(f"{folder / folders.DATABASE} is missing. Restore it, or add --fresh to start again.")
    return False


def seed_for(tournament: Tournament, folder: Path) -> int:
    if is_stored(tournament, folder):
        with reading(folder) as store:
            return store.settings.seed
    return secrets.randbits(63) if tournament.seed is None else tournament.seed


def insist_on_the_same(tournament: Tournament, store: Store) -> None:
    store.insist_that_it_is_whole("a run")
    store.verify()
    if found := list(changes.find(tournament, store)):
        more = f"; and {len(found) - 5} more" if len(found) > 5 else ""
        raise InputError(
            f"{tournament.source or tournament.name}: this no longer matches the league in {store.folder}: "
            f"{'; '.join(found[:5])}{more}. Unlike results are never mixed. Undo that, or add --fresh to start "
            "again (the old league is kept under another name), or add --name OTHER to start a second one."
        )


def recall(tournament: Tournament, folder: Path, seed: int) -> Past:
    if not is_stored(tournament, folder):
        return Past(seed)
    with reading(folder) as store:
        insist_on_the_same(tournament, store)
        return Past(
            seed,
            {entrant.name: entrant.games for entrant in store.entrants()},
            {
                bot: Circumstances(grants=grants, loads=loads)
                for bot, (grants, loads) in store.metadata("circumstances", {}).items()
            },
            frozenset(bot for bot, _ in Bench.of(store).extent()),
            store.metadata("finished", False),
            not set(tournament.setups) <= set(store.game_ids),
        )


def review(tournament: Tournament, past: Past, loaded: dict[str, LoadResult], conditions: SandboxConfig) -> Review:
    """`loaded` has the bots that were in doubt."""
    broken = {bot for bot, result in loaded.items() if result.fault}
    grants = {bot.name: hash_of(bot.grants, past.seed, conditions) for bot in tournament.playing}
    now = past.circumstances | {bot: Circumstances(grants[bot], loads=bot not in broken) for bot in grants}
    known = loaded.keys() & past.games.keys()
    changed = {bot for bot in known if now[bot] != past.circumstances.get(bot)}
    loading = [bot for bot in tournament.bots if bot.name in changed - broken]
    entrants = [
        StoredEntrant(bot.name, loaded[bot.name].games, bot.identity())
        for bot in tournament.bots
        if bot in loading or (past.has_a_new_game and bot.name in known - broken)
    ]
    pardon = past.finished or not past.benched.isdisjoint(changed)
    mended = [bot.name for bot in loading if bot.name in past.circumstances]
    return Review(now, entrants, mended, sorted(past.benched & grants.keys()) if pardon else [])


def hash_of(grants: Grants, seed: int, conditions: SandboxConfig) -> str:
    """Hashed with the seed, since a variable may hold a password. With no folders, so that a league can move."""
    values = {name: os.environ.get(name) for name in grants.env}
    granted = [
        seed,
        values,
        sorted(map(os.path.basename, grants.read)),
        grants.network,
        conditions.room.is_short,
    ]
    return fingerprints.of_bytes(json.dumps(granted, sort_keys=True).encode())
