"""Cardbot Arena. The names in `__all__` are public; each loads on first use."""

from importlib import import_module

TYPE_CHECKING = False  # Not from `typing`: the command imports this before it has made importing safe.
if TYPE_CHECKING:
    from typing import Any

    from arena.api import League, MatchResult, open_league, run, versus
    from arena.engine.board import Board, Row, Tile
    from arena.engine.evaluation import winning_chances
    from arena.engine.event import Event
    from arena.engine.game import Game
    from arena.engine.moves import IllegalMove, Move
    from arena.engine.state import State
    from arena.engine.view import View
    from arena.errors import ArenaError
    from arena.formats.format import Column, Format, Plan, Results
    from arena.hooks import hookimpl
    from arena.plugins.bot import Bot
    from arena.plugins.games import new_game
    from arena.plugins.limits import Limits
    from arena.plugins.positions import dump_position, load_position
    from arena.store.replay import stored_view
    from arena.store.stages import Stage
    from arena.validation import Keys

__version__ = "0.1.0"
__all__ = [
    "ArenaError",
    "Board",
    "Bot",
    "Column",
    "Event",
    "Format",
    "Game",
    "IllegalMove",
    "Keys",
    "League",
    "Limits",
    "MatchResult",
    "Move",
    "Plan",
    "Results",
    "Row",
    "Stage",
    "State",
    "Tile",
    "View",
    "dump_position",
    "hookimpl",
    "load_position",
    "new_game",
    "open_league",
    "run",
    "stored_view",
    "versus",
    "winning_chances",
]

_HOMES = {
    "ArenaError": "arena.errors",
    "Board": "arena.engine.board",
    "Bot": "arena.plugins.bot",
    "Column": "arena.formats.format",
    "Event": "arena.engine.event",
    "Format": "arena.formats.format",
    "Game": "arena.engine.game",
    "IllegalMove": "arena.engine.moves",
    "Keys": "arena.validation",
    "League": "arena.api",
    "Limits": "arena.plugins.limits",
    "MatchResult": "arena.api",
    "Move": "arena.engine.moves",
    "Plan": "arena.formats.format",
    "Results": "arena.formats.format",
    "Row": "arena.engine.board",
    "Stage": "arena.store.stages",
    "State": "arena.engine.state",
    "Tile": "arena.engine.board",
    "View": "arena.engine.view",
    "dump_position": "arena.plugins.positions",
    "hookimpl": "arena.hooks",
    "load_position": "arena.plugins.positions",
    "new_game": "arena.plugins.games",
    "open_league": "arena.api",
    "run": "arena.api",
    "stored_view": "arena.store.replay",
    "versus": "arena.api",
    "winning_chances": "arena.engine.evaluation",
}


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_HOMES[name]), name)
    return value
