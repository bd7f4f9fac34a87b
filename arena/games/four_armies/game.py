"""The Game class of 4 Armies, which connects the other modules of this package, and its plugin hook."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from arena.engine.game import Game
from arena.engine.moves import Move
from arena.games import pages
from arena.games.four_armies import board, encoding, features, moves, position, rules
from arena.games.four_armies.knowledge import FourArmies
from arena.games.four_armies.variant import Variant
from arena.games.four_armies.view import FourArmiesView
from arena.hooks import hookimpl

if TYPE_CHECKING:
    from arena.engine.evaluation import Evaluation


class FourArmiesGame(Game):
    id = "four-armies"
    title = "4 Armies"
    options = MappingProxyType(
        {
            "damage": ("die", "margin"),
            "suits": ("draft", "dealt"),
            "max_rounds": 200,
            "hands": ("redrawn", "deck"),
            "defence": ("open", "blind"),
            "powers": ("round", "battle", "off"),
            "revive": ("one", "optional", "all"),
        }
    )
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
        return self.rules_under(self._defaults)

    def rules_under(self, options: Mapping[str, Any]) -> str:
        return pages.render(__package__, options)

    def _evaluation(self) -> "Evaluation":
        from arena.engine.network import WEIGHTS_FILE, Network, NetworkEvaluation

        return NetworkEvaluation(features.extract_features, Network.load(Path(__file__).with_name(WEIGHTS_FILE)))

    def _variant(self, options: Mapping[str, Any]) -> Variant:
        return Variant(options)

    def _actions(self, options: Mapping[str, Any]) -> list[Move]:
        """Leave out `pass`, the last action, unless it can be legal, so that existing policies keep their size."""
        actions = super()._actions(options)
        return actions if options["revive"] == "optional" else actions[:-1]


@hookimpl
def arena_game() -> type[Game]:
    return FourArmiesGame
