"""The Game class of 4 Armies, which connects the other modules of this package."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any

from arena.engine.moves import Move
from arena.games.built_in import BuiltInGame
from arena.games.four_armies import board, encoding, features, moves, moves_in_words, narration, position, rules
from arena.games.four_armies.knowledge import FourArmies
from arena.games.four_armies.table import Variant
from arena.games.four_armies.view import FourArmiesView


class FourArmiesGame(BuiltInGame):
    id = "four-armies"
    title = "4 Armies"
    summary = narration.SUMMARY
    options = MappingProxyType(
        {
            "damage": ("die", "margin"),
            "suits": ("draft", "dealt"),
            "max_rounds": 200,
            "hands": ("redrawn", "deck"),
            "defence": ("open", "blind"),
            "powers": ("round", "battle", "off"),
            "revive": ("one", "optional", "all"),
            "survivors": ("tied", "ranked"),
        }
    )
    streams = rules.STREAMS
    luck_samples = 50
    folder = Path(__file__).parent
    moves = moves.every_move()
    state = FourArmies
    view = FourArmiesView
    board = staticmethod(board.board)
    describe_move = staticmethod(moves_in_words.describe_move)
    narrate = staticmethod(narration.narrate)
    describe_ending = staticmethod(narration.describe_ending)
    write_position = staticmethod(position.write)
    read_position = staticmethod(position.read)
    extract_features = staticmethod(features.extract_features)
    _write_observation = staticmethod(encoding.write_observation)
    _variant = staticmethod(Variant)

    def _actions(self, options: Mapping[str, Any]) -> list[Move]:
        """Leave out `pass`, the last action, unless it can be legal, so that existing policies keep their size."""
        actions = super()._actions(options)
        return actions if options["revive"] == "optional" else actions[:-1]
