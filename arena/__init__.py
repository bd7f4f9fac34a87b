"""Cardbot Arena. The names in `__all__` are what a bot's author needs; each loads on first use."""

from importlib import import_module

TYPE_CHECKING = False  # Not from `typing`: the command imports this before it has made importing safe.
if TYPE_CHECKING:
    from typing import Any

    from arena.games import new_game
    from arena.games.moves import IllegalMove, Move
    from arena.games.state import State
    from arena.games.view import View
    from arena.plugins.bot import Bot
    from arena.results.replay import stored_view

__version__ = "0.1.0"
__all__ = ["Bot", "IllegalMove", "Move", "State", "View", "new_game", "stored_view"]

_HOMES = {
    "Bot": "arena.plugins.bot",
    "IllegalMove": "arena.games.moves",
    "Move": "arena.games.moves",
    "State": "arena.games.state",
    "View": "arena.games.view",
    "new_game": "arena.games",
    "stored_view": "arena.results.replay",
}


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_HOMES[name]), name)
    return value
