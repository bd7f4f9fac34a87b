"""Cardbot Arena. The names in `__all__` are public; each loads on first use."""

from importlib import import_module

# Not imported from `typing`: the CLI loads this module before it has made sys.path safe.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from arena.api import League, MatchResult, TableResult, open_league, run, versus
    from arena.engine.board import Board, Row, Tile
    from arena.engine.evaluation import expected_ranks, winning_chances
    from arena.engine.event import Event
    from arena.engine.game import Game
    from arena.engine.moves import IllegalMove, Move
    from arena.engine.state import State
    from arena.engine.view import View
    from arena.errors import ArenaError
    from arena.formats.format import Column, Format, Plan, Results
    from arena.games.any_view import AnyView
    from arena.hooks import hookimpl
    from arena.plugins.bot import Bot
    from arena.plugins.games import dump_position, load_position, new_game
    from arena.plugins.limits import Limits
    from arena.store.replay import stored_view
    from arena.store.stages import Stage
    from arena.validation import Keys

__version__ = "0.1.0"
__all__ = [
    "AnyView",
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
    "TableResult",
    "Tile",
    "View",
    "dump_position",
    "expected_ranks",
    "hookimpl",
    "load_position",
    "new_game",
    "open_league",
    "run",
    "stored_view",
    "versus",
    "winning_chances",
]

_EXPORTS = {
    "arena.api": ["League", "MatchResult", "TableResult", "open_league", "run", "versus"],
    "arena.engine.board": ["Board", "Row", "Tile"],
    "arena.engine.evaluation": ["expected_ranks", "winning_chances"],
    "arena.engine.event": ["Event"],
    "arena.engine.game": ["Game"],
    "arena.engine.moves": ["IllegalMove", "Move"],
    "arena.engine.state": ["State"],
    "arena.engine.view": ["View"],
    "arena.errors": ["ArenaError"],
    "arena.formats.format": ["Column", "Format", "Plan", "Results"],
    "arena.games.any_view": ["AnyView"],
    "arena.hooks": ["hookimpl"],
    "arena.plugins.bot": ["Bot"],
    "arena.plugins.games": ["dump_position", "load_position", "new_game"],
    "arena.plugins.limits": ["Limits"],
    "arena.store.replay": ["stored_view"],
    "arena.store.stages": ["Stage"],
    "arena.validation": ["Keys"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}


def __getattr__(name: str) -> "Any":
    if name not in _MODULES:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_MODULES[name]), name)
    return value
