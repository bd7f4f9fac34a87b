"""Positions as plain data, so that a test can start anywhere."""

import os
from collections.abc import Mapping
from typing import Any

from arena import spelling, validation
from arena.engine import positions
from arena.engine.state import State
from arena.errors import InputError
from arena.plugins.games import get_game


def dump_position(state: State) -> dict[str, Any]:
    """The whole table as JSON values, without its history and its luck."""
    if not isinstance(state, State):
        raise TypeError("dump_position takes a state. From a view, take view.sample_state(rng).")
    return positions.write(state)


def load_position(position: Mapping[str, Any], seed: int | None = None) -> State:
    """Raises a ValueError that names the cause if it is impossible. The seed decides the luck to come."""
    if not isinstance(position, Mapping) or not all(isinstance(key, str) for key in position):
        raise InputError("a position is a dict, as dump_position gives. Read a file with json.load first.")
    data = {spelling.find(key, positions.COMMON_KEYS) or key: value for key, value in position.items()}
    given = validation.Keys({"game": None, **data})
    game = given.read("game", lambda value: get_game(validation.text(value)))
    setup = game.setup(given.whole("players", 2, 4, default=2), given.read("options", validation.section, {}))
    return positions.read(setup, os.urandom(16) if seed is None else str(seed).encode(), data)
