"""What a run takes over from the runs before it, and when benched bots get a new chance.

A run that was stopped must carry on to the same games, so stopping pardons nobody. There is a pardon when a
finished league goes on, and when the organiser has changed what a benched bot is given.
"""

import json
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.plugins import fingerprints
from arena.plugins.program import Program
from arena.results import folders
from arena.results.bench import Bench
from arena.results.store import reading
from arena.runner.units import Claim
from arena.tournament import changes
from arena.tournament.file import Tournament


@dataclass(frozen=True)
class Past:
    seed: int
    games: dict[str, list[str]] = field(default_factory=dict)
    """Those that each known entrant plays."""
    circumstances: dict[str, dict[str, Any]] = field(default_factory=dict)
    benched: frozenset[str] = frozenset()
    finished: bool = False

    def has_loaded(self, bot: str) -> bool:
        return bot in self.games and bool(self.circumstances.get(bot, {}).get("loads", bot not in self.benched))

    def is_in_doubt(self, bot: str) -> bool:
        """Whether to try loading it before the games."""
        return bot in self.benched or not self.has_loaded(bot)


@dataclass(frozen=True)
class Review:
    circumstances: dict[str, dict[str, Any]]
    mended: list[str]
    """The bots that were benched or did not load, and whose circumstances have changed."""
    pardoned: list[str]


def recall(tournament: Tournament, folder: Path) -> Past:
    if not (folder / folders.DATABASE).exists():
        if (folder / "tournament.toml").exists() and not folder.samefile((tournament.source or Path()).parent):
            raise InputError(f"{folder / folders.DATABASE} is missing. Restore it, or add --fresh to start again.")
        return Past(secrets.randbits(63) if tournament.seed is None else tournament.seed)
    with reading(folder) as store:
        store.verify()
        if found := list(changes.find(tournament, store)):
            more = f"; and {len(found) - 5} more" if len(found) > 5 else ""
            raise InputError(
                f"{tournament.source or tournament.name}: this no longer matches the league in {folder}: "
                f"{'; '.join(found[:5])}{more}. Unlike results are never mixed. Undo that, or add --fresh to start "
                "again (the old league is kept under another name), or add --name OTHER to start a second one."
            )
        return Past(
            store.terms["seed"],
            {entrant.name: entrant.games for entrant in store.entrants()},
            store.fact("circumstances", {}),
            frozenset(bot for bot, _ in Bench.after(store.outcomes(store.fact("pardon", 0))).extent()),
            store.fact("finished", False),
        )


def review(tournament: Tournament, past: Past, claims: dict[str, Claim]) -> Review:
    """`claims` has the bots that were in doubt."""
    now = {
        bot.name: {"grants": _grants(bot, past.seed), "loads": not claims.get(bot.name, Claim([])).error}
        for bot in tournament.bots
    }
    changed = [bot for bot in past.games if bot in claims and now[bot] != past.circumstances.get(bot)]
    mended = [bot for bot in changed if now[bot]["loads"] and bot in past.circumstances]
    pardon = past.finished or not past.benched.isdisjoint(changed)
    return Review(now, mended, sorted(past.benched) if pardon else [])


def _grants(program: Program, seed: int) -> str:
    """Hashed with the seed, since a variable may hold a password. With no folders, so that a league can move."""
    values = {name: os.environ.get(name) for name in program.env}
    granted = [seed, values, sorted(map(os.path.basename, program.read)), program.network]
    return fingerprints.of_bytes(json.dumps(granted, sort_keys=True).encode())
