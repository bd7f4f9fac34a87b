"""The options, in the form in which the rules read them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Final, final

from mypy_extensions import i64

from arena.engine.counts import Counts
from arena.engine.numbers import Numbers, numbers
from arena.games.reinforcements.cards import CARDS


@final
class Variant:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self.max_turns: i64 = options["max_turns"]
        self.has_totems: bool = options["totems"] == "on"
        self.opens_with_a_truce: bool = options["opening"] == "truce"
        copies, deck = _cards_of(options["deck"])
        self.copies: Final = copies
        """By the card's number."""
        self.deck: Final = deck
        """The number of every card. This and `copies` are shared, and never change."""

    def is_a_truce(self, turn: i64) -> bool:
        return self.opens_with_a_truce and turn == 1


@lru_cache(maxsize=64)
def _cards_of(deck: Counts) -> tuple[Numbers, Numbers]:
    every_card = [card.number for card in CARDS for _ in range(deck[card.face])]
    return numbers([deck[card.face] for card in CARDS]), numbers([int(number) for number in every_card])
