"""Keeps the first release's pickled views loadable. They refer to `arena.games.game.setup_of`."""

from collections.abc import Mapping
from importlib import import_module

from arena.engine.game import the_game
from arena.engine.setup import Setup
from arena.games import BUILT_IN


def setup_of(game: str, players: int, options: Mapping[str, object]) -> Setup:
    return the_game(import_module(BUILT_IN[game]).arena_game()).setup(players, options)
