"""The Game class of Reinforcements, which connects the other modules of this package, and its plugin hook."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from arena.engine.game import Game
from arena.games import pages
from arena.games.reinforcements import board, deck, encoding, features, moves, position
from arena.games.reinforcements.knowledge import Reinforcements
from arena.games.reinforcements.variant import Variant
from arena.games.reinforcements.view import ReinforcementsView
from arena.hooks import hookimpl

if TYPE_CHECKING:
    from arena.engine.evaluation import Evaluation


class ReinforcementsGame(Game):
    id = "reinforcements"
    title = "Reinforcements"
    options = MappingProxyType(
        {"max_turns": 400, "deck": deck.DEFAULT_DECK, "totems": ("on", "off"), "opening": ("free", "truce")}
    )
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
        return self.rules_under(self._defaults)

    def rules_under(self, options: Mapping[str, Any]) -> str:
        return pages.render(__package__, options)

    def _read_option(self, name: str, value: object) -> Any:
        return deck.read(value) if name == "deck" else super()._read_option(name, value)

    def _evaluation(self) -> "Evaluation":
        from arena.engine.network import WEIGHTS_FILE, Network, NetworkEvaluation

        return NetworkEvaluation(features.extract_features, Network.load(Path(__file__).with_name(WEIGHTS_FILE)))

    def _variant(self, options: Mapping[str, Any]) -> Variant:
        return Variant(options)


@hookimpl
def arena_game() -> type[Game]:
    return ReinforcementsGame
