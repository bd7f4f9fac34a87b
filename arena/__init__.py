"""Cardbot Arena. The names in `__all__` are what a bot's author needs; each loads on first use."""

from importlib import import_module

TYPE_CHECKING = False  # Not from `typing`: the command imports this before it has made importing safe.
if TYPE_CHECKING:
    from typing import Any

    from arena.engine.moves import IllegalMove, Move
    from arena.engine.state import State
    from arena.engine.view import View
    from arena.games import new_game
    from arena.plugins.bot import Bot
    from arena.store.replay import stored_view

__version__ = "0.1.0"
__all__ = ["Bot", "IllegalMove", "Move", "State", "View", "new_game", "stored_view"]

_HOMES = {
    "Bot": "arena.plugins.bot",
    "IllegalMove": "arena.engine.moves",
    "Move": "arena.engine.moves",
    "State": "arena.engine.state",
    "View": "arena.engine.view",
    "new_game": "arena.games",
    "stored_view": "arena.store.replay",
}


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_HOMES[name]), name)
    return value
