"""The keys of a tournament file, and the section in which each belongs."""

from collections.abc import Collection
from typing import Any

from arena import spelling, validation
from arena.errors import InputError
from arena.formats.format import Format
from arena.formats.registry import FORMATS
from arena.games import ALIASES
from arena.plugins import blame
from arena.plugins.games import GAMES

TOP = (
    "name",
    "games",
    "format",
    "players",
    "deals",
    "seed",
    "bots",
    "submissions",
    "build_seconds",
    "disqualified",
    "publish",
    "confinement",
    "limits",
    "options",
    "versions",
)
SEEDING = ("seeding", "top")
LIMITS = ("move_seconds", "start_seconds", "game_seconds", "memory_mb")
ENTRANT = ("name", "bot", "file", "command", "folder", "install", "settings", "read", "env", "network")


def _ways_home() -> dict[str, str]:
    ways = {key: f"Move it into an entrant: bots = [{{ name = ..., {key} = ... }}]." for key in ENTRANT}
    del ways["bot"]  # At the top, this is `bots` mistyped.
    ways |= dict.fromkeys(LIMITS, "Move it under [limits].")
    for game in GAMES.at_hand():
        ways |= dict.fromkeys(game.options, f"Move it under [options.{game.id}].")
    for spelt, name in ({game.id: game.id for game in GAMES.at_hand()} | ALIASES).items():
        ways[spelt] = f"Name its section [options.{name}]."
    return ways | dict.fromkeys([*TOP, *SEEDING, *format_keys()], "Move it above the first [section].")


def format_keys() -> dict[str, list[str]]:
    """Each key of the formats at hand, and the names of those that have it."""
    owners: dict[str, list[str]] = {}
    for form in FORMATS.at_hand():
        for key in form.keys:
            owners.setdefault(key, []).append(form.name)
    return owners


def refuse_misplaced(value: object, known: Collection[str]) -> None:
    for spelt in validation.section(value):
        if spelling.find(spelt, known) is None and (key := spelling.find(spelt, ways := _ways_home())):
            raise InputError(f"{key} does not belong in this section. {ways[key]}")


def section(value: object, known: Collection[str], way_out: str = "") -> dict[str, Any]:
    """The table, with each key in its proper spelling."""
    refuse_misplaced(value, known)
    return validation.keyed(value, known, way_out)


def top_section(document: object, form: Format) -> dict[str, Any]:
    if taken := [key for key in form.keys if key in TOP]:
        raise InputError(f"the format {form.name} has a key {taken[0]}, which every league has. {blame.WAY_OUT}")
    owners = format_keys()
    given = section(document, [*TOP, *SEEDING, *owners])
    seeded = [other.name for other in FORMATS.at_hand() if other.is_seeded]
    owners |= {} if form.is_seeded else dict.fromkeys(SEEDING, seeded)
    for key in given:
        if key in owners and key not in (*TOP, *form.keys):
            formats = " or ".join(map(spelling.quote, owners[key]))
            raise InputError(f"{key}: this key is for format = {formats}. Remove it, or change the format.")
    return given
