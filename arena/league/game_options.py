"""Options that are given without their game, as by `--option`."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena import spelling
from arena.plugins.games import get_game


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
