"""The games that are installed."""

import os
from collections.abc import Iterable
from typing import Any

from arena import games
from arena.engine.counts import Counts
from arena.engine.game import TABLE_SIZES, Game, the_game
from arena.engine.state import State
from arena.plugins import discovery
from arena.plugins.registry import Registry

EVERY_GAME = "*"


def _checked(kind: Any, name: str) -> Game:
    if not (isinstance(kind, type) and issubclass(kind, Game)):
        raise TypeError(f"{kind!r} is no subclass of arena.Game")
    if missing := [member for member in ("id", "title", "moves", "state") if not hasattr(kind, member)]:
        raise TypeError(f"{kind.__name__} has no {' and no '.join(missing)}")
    game = the_game(kind)
    if game.id != name:
        raise ValueError(f"its entry point must have the name of its id, which is {game.id!r}")
    if not game.players or not set(game.players) <= set(TABLE_SIZES):
        raise ValueError(f"its `players` must be among {TABLE_SIZES}")
    if odd := [name for name, kind in game.options.items() if not _is_an_option(kind)]:
        raise TypeError(f"its option {odd[0]} must be a tuple of words, or a whole number")
    _ = game.catalogue
    return game


def _is_an_option(kind: object) -> bool:
    if isinstance(kind, tuple | list):
        return bool(kind) and all(isinstance(word, str) for word in kind)
    return type(kind) in (int, Counts)


GAMES = Registry("game", discovery.GAMES, games.BUILT_IN, _checked, games.ALIASES)
game_id, get_game = GAMES.name, GAMES.get


def game_ids(spelt: Iterable[str]) -> list[str]:
    """Those that a bot claims or a file lists, with arena's own first."""
    names = list(spelt)
    chosen = {game_id(name) for name in names if name != EVERY_GAME}
    if EVERY_GAME in names:
        return GAMES.names()
    return [game for game in games.BUILT_IN if game in chosen] + sorted(chosen - set(games.BUILT_IN))


def new_game(game: str, players: int = 2, seed: int | None = None, **options: object) -> State:
    """A game at its first decision. Equal seeds give equal luck, on every version of Python."""
    key = os.urandom(16) if seed is None else str(seed).encode()
    return get_game(game).setup(players, options).start(key)
