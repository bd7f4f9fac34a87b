"""The Game class of Reinforcements, which connects the other modules of this package."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any

from arena import spelling, validation
from arena.engine.counts import Counts
from arena.errors import InputError
from arena.games.built_in import BuiltInGame
from arena.games.reinforcements import board, encoding, features, moves, moves_in_words, narration, position
from arena.games.reinforcements.knowledge import Reinforcements
from arena.games.reinforcements.table import Variant
from arena.games.reinforcements.view import ReinforcementsView

# The published rules have no deck list, so this one is our own. Stored leagues depend on it, so do not edit it.
# Use the option to play with a different deck.
DEFAULT_DECK = Counts(
    {"1": 4, "2": 4, "3": 4, "4": 3, "5": 3, "6": 2, "7": 2, "assassin": 1, "mage": 1, "peasants": 2}
)
MAX_COPIES = 8
MIN_CARDS = 12


class ReinforcementsGame(BuiltInGame):
    id = "reinforcements"
    title = "Reinforcements"
    summary = narration.SUMMARY
    options = MappingProxyType(
        {
            "max_turns": 400,
            "deck": DEFAULT_DECK,
            "totems": ("on", "off"),
            "opening": ("free", "truce"),
            "survivors": ("tied", "ranked"),
        }
    )
    luck_samples = 130
    folder = Path(__file__).parent
    moves = moves.every_move()
    state = Reinforcements
    view = ReinforcementsView
    board = staticmethod(board.board)
    describe_move = staticmethod(moves_in_words.describe_move)
    narrate = staticmethod(narration.narrate)
    describe_ending = staticmethod(narration.describe_ending)
    write_position = staticmethod(position.write)
    read_position = staticmethod(position.read)
    extract_features = staticmethod(features.extract_features)
    _write_observation = staticmethod(encoding.write_observation)
    _variant = staticmethod(Variant)

    def _read_option(self, name: str, value: object) -> Any:
        return _read_deck(value) if name == "deck" else super()._read_option(name, value)


def _read_deck(value: object) -> Counts:
    """Validate the option `deck`: the copies of each face in each colour. An unlisted face keeps its default."""
    if not isinstance(value, Mapping):
        raise InputError(f"deck is {spelling.quote(value)}. Give each face's copies: deck = {{ 7 = 3, mage = 0 }}.")
    with validation.at("deck"):
        by_face = {str(face): copies for face, copies in value.items()}
        keys = validation.Keys(validation.table_with_keys(by_face, DEFAULT_DECK, what="face"))
        deck = Counts(
            {face: keys.whole(face, 0, MAX_COPIES, default=count) for face, count in DEFAULT_DECK.items()}
        )
        if (size := sum(deck.values())) < MIN_CARDS:
            raise InputError(f"expected at least {MIN_CARDS} cards per colour, but got {size}. Add copies.")
    return deck
