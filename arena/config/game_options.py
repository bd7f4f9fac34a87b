"""A game's options as `--option` gives them, and as a league has stored them."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena import spelling, toml_input
from arena.plugins.games import GAMES, get_game
from arena.store.settings import LeagueSettings


def typed(pairs: Sequence[str]) -> dict[str, Any]:
    """Each is `KEY=VALUE`, or `KEY.PART=VALUE` for one part of a table."""
    options: dict[str, Any] = {}
    for pair in pairs:
        for key, value in toml_input.read_pairs(pair).items():
            name, _, part = key.partition(".")
            options = merged(options, {name: {part: value} if part else value})
    return options


def merged(options: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """However either spells a key. A table keeps the parts that its change leaves out."""
    result = dict(options)
    for spelt, value in changes.items():
        name = spelling.find(spelt, result) or spelt
        are_tables = isinstance(value, dict) and isinstance(result.get(name), dict)
        result[name] = merged(result[name], value) if are_tables else value
    return result


def flattened(options: Mapping[str, Any]) -> dict[str, Any]:
    """With each part of a table under `KEY.PART`."""
    flat: dict[str, Any] = {}
    for name, value in options.items():
        flat |= {f"{name}.{part}": own for part, own in value.items()} if isinstance(value, dict) else {name: value}
    return flat


def as_stored(settings: LeagueSettings, game: str) -> dict[str, Any]:
    """A league that was stored before the game had some option played its default."""
    rules = GAMES.if_installed(game)
    return (rules.resolve_options({}) if rules else {}) | dict(settings.games[game]["options"])


def by_game(games: Sequence[str], options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Each goes to the games that have it."""
    known = {game: get_game(game).options for game in games}
    names = list(dict.fromkeys(name for own in known.values() for name in own))
    way_out = "" if names else "There is none, so leave that out."
    spelt = {
        spelling.choose(key, names, f"option of {' or '.join(games)}", way_out): value
        for key, value in options.items()
    }
    return {game: {name: value for name, value in spelt.items() if name in known[game]} for game in games}
