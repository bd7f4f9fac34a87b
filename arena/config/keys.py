"""Knows which section of a tournament file each key belongs in, and reports a key that is in the wrong one."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from arena import spelling, validation
from arena.config.model import SIMPLE_KEYS
from arena.entrants.entrant import Entrant
from arena.entrants.kinds.command import CommandEntrant
from arena.entrants.kinds.installed import InstalledEntrant
from arena.entrants.kinds.loose_file import LooseFile
from arena.entrants.kinds.submission import Submission
from arena.errors import InputError
from arena.formats.format import Format
from arena.formats.registry import FORMATS
from arena.games import ALIASES
from arena.plugins import bug_reports
from arena.plugins.games import GAMES

RULES = ("games", "players", "options", "limits", "confinement", "rate_by")
COURSE = ("roster", "baselines", "baseline_share")
TOP_LEVEL = ("name", "format", "deals", "bots", "submissions", "publish", "versions", *COURSE, *RULES, *SIMPLE_KEYS)
SEEDING = ("seeding", "top")
LIMITS = ("move_seconds", "start_seconds", "game_seconds", "memory_mb")

ENTRANT_KINDS: tuple[type[Entrant], ...] = (LooseFile, CommandEntrant, Submission, InstalledEntrant)
"""Register a new kind of entrant here. If an entry has the keys of two kinds, the earlier kind is used."""
PERMISSIONS = ("read", "env", "network")
_KIND_KEYS = dict.fromkeys(key for kind in ENTRANT_KINDS for key in kind.key_readers(Path()))
ENTRANT = ("name", *_KIND_KEYS, "settings", *PERMISSIONS)


def format_keys() -> dict[str, list[str]]:
    """Return each key that an available format defines, with the names of the formats that define it."""
    owners: dict[str, list[str]] = {}
    for league_format in FORMATS.built_in_and_loaded():
        for key in league_format.keys:
            owners.setdefault(key, []).append(league_format.name)
    return owners


def _advice_by_key() -> dict[str, str]:
    advice = {key: f"Move it into an entrant: bots = [{{ name = ..., {key} = ... }}]." for key in ENTRANT}
    del advice["bot"]  # At the top level, this is a misspelling of `bots`.
    advice |= dict.fromkeys(["luck", "adjusted"], 'Write rate_by = "adjusted" instead, above the first [section].')
    advice |= dict.fromkeys(["title", "introduction", "include"], 'Move it under [publish], with out = "site".')
    advice |= dict.fromkeys(LIMITS, "Move it under [limits].")
    for game in GAMES.built_in_and_loaded():
        advice |= dict.fromkeys(game.options, f"Move it under [options.{game.id}].")
    for alias, game_id in ({game.id: game.id for game in GAMES.built_in_and_loaded()} | ALIASES).items():
        advice[alias] = f"Name its section [options.{game_id}]."
    return advice | dict.fromkeys([*TOP_LEVEL, *SEEDING, *format_keys()], "Move it above the first [section].")


def reject_misplaced(table: object, known: Collection[str]) -> None:
    """Raise if the table has a key that is not in `known` and that belongs in another section."""
    for typed in validation.toml_table(table):
        is_unknown = spelling.find_match(typed, known) is None
        if is_unknown and (key := spelling.find_match(typed, advice := _advice_by_key())):
            raise InputError(f"{key} does not belong in this section. {advice[key]}")


def read_section(table: object, known: Collection[str], hint: str = "") -> dict[str, Any]:
    """Return the table with each key in its standard spelling. `hint` is added to the error for an unknown key."""
    reject_misplaced(table, known)
    return validation.table_with_keys(table, known, hint)


def read_top_level(document: object, league_format: Format) -> dict[str, Any]:
    if clashes := [key for key in league_format.keys if key in TOP_LEVEL]:
        problem = f"the format {league_format.name} has a key {clashes[0]}"
        raise InputError(f"{problem}, which every league has. {bug_reports.FIX_HINT}")
    owners = format_keys()
    values = read_section(document, [*TOP_LEVEL, *SEEDING, *owners])
    if not league_format.is_seeded:
        seeded_formats = [other.name for other in FORMATS.built_in_and_loaded() if other.is_seeded]
        owners |= dict.fromkeys(SEEDING, seeded_formats)
    for key in values:
        if key in owners and key not in (*TOP_LEVEL, *league_format.keys):
            formats = " or ".join(map(spelling.quote, owners[key]))
            raise InputError(f"{key}: this key is for format = {formats}. Remove it, or change the format.")
    return values
