"""Parses, merges and compares a game's options, from `--option` or from a stored league."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena import spelling, toml_input
from arena.plugins.games import GAMES, get_game
from arena.store.state import LeagueSettings


def parse(pairs: Sequence[str]) -> dict[str, Any]:
    """Parse the values of `--option`. Each is `KEY=VALUE`, or `KEY.PART=VALUE` for one part of a table."""
    options: dict[str, Any] = {}
    for pair in pairs:
        for key, value in toml_input.read_pairs(pair).items():
            name, _, part = key.partition(".")
            options = merge(options, {name: {part: value} if part else value})
    return options


def merge(options: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Apply the changes, allowing for different spellings of a key. Two tables are merged part by part."""
    result = dict(options)
    for key, value in changes.items():
        name = spelling.find_match(key, result) or key
        are_tables = isinstance(value, dict) and isinstance(result.get(name), dict)
        result[name] = merge(result[name], value) if are_tables else value
    return result


def flatten(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options with each part of a table under its own key, `KEY.PART`."""
    flat: dict[str, Any] = {}
    for name, value in options.items():
        if isinstance(value, dict):
            flat |= {f"{name}.{part}": item for part, item in value.items()}
        else:
            flat[name] = value
    return flat


def defaults(game: str) -> dict[str, Any]:
    """Return the game's default options, or none if it is not installed."""
    rules = GAMES.get_if_installed(game)
    return rules.resolve_options({}) if rules else {}


def of_league(settings: LeagueSettings, game: str) -> dict[str, Any]:
    """Return the options that a stored league plays with. An option that the game gained later has its default."""
    return defaults(game) | settings.games[game].options


def split_by_game(games: Sequence[str], options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Give each option to the games that have it. Raise if none of them does."""
    known = {game: get_game(game).options for game in games}
    names = list(dict.fromkeys(name for game_options in known.values() for name in game_options))
    hint = "" if names else "There is none, so leave that out."
    chosen = {
        spelling.require_match(key, names, f"option of {' or '.join(games)}", hint): value
        for key, value in options.items()
    }
    return {game: {name: value for name, value in chosen.items() if name in known[game]} for game in games}
