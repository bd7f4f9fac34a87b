"""Finds the bot that an entry describes, which may mean fetching and building it."""

from collections.abc import Sequence
from typing import Any

from arena.config import entries
from arena.entrants.entrant import Entrant, InstallContext
from arena.entrants.kinds.loose_file import LooseFile
from arena.errors import InputError, Say
from arena.store.reader import Store


def find_entrant(described: Entrant, context: InstallContext) -> Entrant:
    entrant = described.find(context)
    return entries.with_checked_name(entrant, entrant.name or entrant.default_name())


def entrant_from_argument(argument: str, say: Say, read: Sequence[str] = ()) -> Entrant:
    """Find a BOT of the command line. Unlike in a league, a .py file may import the modules beside it."""
    described, settings = entries.describe_argument(argument, read)
    entrant = find_entrant(described, InstallContext(say, use_latest_commit=True))
    if type(entrant) is LooseFile:
        entrant = entrant.with_sibling_modules()
    return entrant.renamed(f"{entrant.name}:{settings}") if settings else entrant


def stored_entries(store: Store, bots: Sequence[str]) -> list[dict[str, Any]]:
    """Return the entries with which those bots played. Their paths start from the league's folder."""
    stored = store.state.entries
    if missing := [bot for bot in bots if bot not in stored]:
        raise InputError(f"{store.name} has no record of where {missing[0]} came from.")
    return [stored[bot] for bot in bots]
