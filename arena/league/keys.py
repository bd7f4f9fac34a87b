"""The keys of a tournament file, and the section in which each belongs."""

from collections.abc import Collection
from typing import Any

from arena import spelling
from arena.errors import InputError
from arena.games import ALIASES, GAMES, get_game
from arena.league import typed_toml as toml

ONLY_FOR = {"rounds": "swiss", "challengers": "gauntlet", "hours": "ladder", "max_games": "ladder"}
TOP = (
    *("name", "games", "format", "players", "deals", "seed", "bots", "confinement", "limits", "options"),
    *ONLY_FOR,
    "versions",
)
LIMITS = ("move_seconds", "start_seconds", "memory_mb")
ENTRANT = ("name", "bot", "file", "command", "install", "settings", "read", "env", "network")


def _ways_home() -> dict[str, str]:
    ways = {key: f"Move it into an entrant: bots = [{{ name = ..., {key} = ... }}]." for key in ENTRANT}
    del ways["bot"]  # At the top, this is `bots` mistyped.
    ways |= dict.fromkeys(LIMITS, "Move it under [limits].")
    for game in GAMES:
        ways |= dict.fromkeys(get_game(game).options, f"Move it under [options.{game}].")
    for spelt, game in ({game: game for game in GAMES} | ALIASES).items():
        ways[spelt] = f"Name its section [options.{game}]."
    return ways | dict.fromkeys(TOP, "Move it above the first [section].")


def refuse_misplaced(value: object, known: Collection[str]) -> None:
    for typed in toml.section(value):
        if spelling.find(typed, known) is None and (key := spelling.find(typed, ways := _ways_home())):
            raise InputError(f"{key} does not belong in this section. {ways[key]}")


def section(value: object, known: Collection[str], way_out: str = "") -> dict[str, Any]:
    """The table, with each key in its proper spelling."""
    refuse_misplaced(value, known)
    return toml.keyed(value, known, way_out)
