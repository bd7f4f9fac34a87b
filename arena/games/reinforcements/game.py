"""Reinforcements, as a plugin."""

from importlib.resources import files
from types import MappingProxyType

from arena.engine.game import Game
from arena.games.reinforcements import board, encoding, moves, position
from arena.games.reinforcements.knowledge import Reinforcements
from arena.games.reinforcements.view import ReinforcementsView
from arena.hooks import hookimpl


class ReinforcementsGame(Game):
    id = "reinforcements"
    title = "Reinforcements"
    options = MappingProxyType({"max_turns": 400})
    highlights = ("tie",)
    shared_ending = "capped"
    moves = moves.every_move()
    state = Reinforcements
    view = ReinforcementsView
    board = staticmethod(board.board)
    encode = staticmethod(encoding.encode)
    write_position = staticmethod(position.write)
    read_position = staticmethod(position.read)

    def rules_page(self) -> str:
        return files(__package__).joinpath("rules.md").read_text(encoding="utf-8")


@hookimpl
def arena_game() -> type[Game]:
    return ReinforcementsGame
