"""Keeps the first release's pickled views loadable. They refer to `arena.games.game.setup_of`."""

from collections.abc import Mapping
from pkgutil import resolve_name

from arena.engine.game import the_game
from arena.engine.setup import Setup
from arena.games import BUILT_IN


def setup_of(game: str, players: int, options: Mapping[str, object]) -> Setup:
    return the_game(resolve_name(BUILT_IN[game])).setup(players, options)
