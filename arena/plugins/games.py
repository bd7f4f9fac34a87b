"""Looks up installed games, and creates game states from a seed or from a saved position."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from arena import games, spelling, validation
from arena.engine import positions
from arena.engine.counts import Counts
from arena.engine.game import TABLE_SIZES, Game, the_game
from arena.engine.state import State
from arena.errors import InputError
from arena.plugins import discovery
from arena.plugins.registry import Registry

EVERY_GAME = "*"


def _validate_game(kind: Any, name: str) -> Game:
    if not (isinstance(kind, type) and issubclass(kind, Game)):
        raise TypeError(f"{kind!r} is not a subclass of arena.Game")
    if missing := [member for member in ("id", "title", "moves", "state") if not hasattr(kind, member)]:
        raise TypeError(f"{kind.__name__} has no {' and no '.join(missing)}")
    game = the_game(kind)
    if game.id != name:
        raise ValueError(f"the entry point must be named after the game's id, which is {game.id!r}")
    if not game.players or not set(game.players) <= set(TABLE_SIZES):
        raise ValueError(f"the game's `players` must be among {TABLE_SIZES}")
    if invalid := [name for name, kind in game.options.items() if not _is_valid_option(kind)]:
        raise TypeError(f"the game's option {invalid[0]} must be a tuple of words, or a whole number")
    _ = game.catalogue
    return game


def _is_valid_option(kind: object) -> bool:
    if isinstance(kind, tuple | list):
        return bool(kind) and all(isinstance(word, str) for word in kind)
    return type(kind) in (int, Counts)


GAMES = Registry("game", discovery.GAMES, games.BUILT_IN, _validate_game, games.ALIASES)
game_id, get_game = GAMES.name, GAMES.get


def game_ids(typed: Iterable[str]) -> list[str]:
    """Return the canonical ids of the named games, built-in games first. "*" means every installed game."""
    names = list(typed)
    chosen = {game_id(name) for name in names if name != EVERY_GAME}
    if EVERY_GAME in names:
        return GAMES.names()
    return [game for game in games.BUILT_IN if game in chosen] + sorted(chosen - set(games.BUILT_IN))


def new_game(game: str, players: int = 2, seed: int | None = None, **options: object) -> State:
    """Return a game at its first decision. The same seed gives the same luck on every version of Python."""
    return get_game(game).setup(players, options).start(_luck_key(seed))


def _luck_key(seed: int | None) -> bytes:
    return os.urandom(16) if seed is None else str(seed).encode()


def dump_position(state: State) -> dict[str, Any]:
    """Return the state as JSON values, without its history and its luck."""
    if not isinstance(state, State):
        raise TypeError("dump_position expects a state. To get one from a view, call view.sample_state(rng).")
    return positions.write(state)


def load_position(position: Mapping[str, Any], seed: int | None = None) -> State:
    """Build a state from a position, or raise ValueError if it is impossible. The seed decides future luck."""
    if not isinstance(position, Mapping) or not all(isinstance(key, str) for key in position):
        raise InputError("expected a dict, as dump_position returns. Read a file with json.load first.")
    data = {spelling.find_match(key, positions.COMMON_KEYS) or key: value for key, value in position.items()}
    keys = validation.Keys({"game": None, **data})
    game = keys.read("game", lambda value: get_game(validation.text(value)))
    setup = game.setup(keys.whole("players", 2, 4, default=2), keys.read("options", validation.toml_table, {}))
    return positions.read(setup, _luck_key(seed), data)
