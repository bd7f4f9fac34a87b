"""The games, and the registry that names them. Nothing in this package does input or output."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from arena import spelling

if TYPE_CHECKING:
    from arena.engine.game import Game
    from arena.engine.state import State

GAMES = {
    "four-armies": "arena.games.four_armies.game",
    "reinforcements": "arena.games.reinforcements.game",
}
ALIASES = {"4 Armies": "four-armies"}


def game_id(typed: str) -> str:
    return spelling.choose(typed, GAMES, "game", aliases=ALIASES)


@cache
def get_game(name: str) -> Game:
    game: Game = import_module(GAMES[game_id(name)]).GAME
    return game


def new_game(game: str, players: int = 2, seed: int | None = None, **options: object) -> State:
    """A game at its first decision. Equal seeds give equal luck, on every version of Python."""
    key = os.urandom(16) if seed is None else str(seed).encode()
    return get_game(game).setup(players, options).start(key)


def is_compiled() -> bool:
    from arena.engine import luck

    return not luck.__file__.endswith(".py")
