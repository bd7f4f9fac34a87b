"""4 Armies, as a plugin."""

from importlib.resources import files
from types import MappingProxyType

from arena.engine.game import Game
from arena.games.four_armies import board, encoding, moves, position, rules
from arena.games.four_armies.knowledge import FourArmies
from arena.games.four_armies.view import FourArmiesView
from arena.hooks import hookimpl


class FourArmiesGame(Game):
    id = "four-armies"
    title = "4 Armies"
    options = MappingProxyType({"damage": ("die", "margin"), "suits": ("draft", "dealt"), "max_rounds": 200})
    streams = rules.STREAMS
    shared_ending = "capped"
    moves = moves.every_move()
    state = FourArmies
    view = FourArmiesView
    board = staticmethod(board.board)
    encode = staticmethod(encoding.encode)
    write_position = staticmethod(position.write)
    read_position = staticmethod(position.read)

    def rules_page(self) -> str:
        return files(__package__).joinpath("rules.md").read_text(encoding="utf-8")


@hookimpl
def arena_game() -> type[Game]:
    return FourArmiesGame
