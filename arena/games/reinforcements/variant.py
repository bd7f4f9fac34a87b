"""The options of Reinforcements, as typed attributes that the compiled rules can read quickly."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Final, final

from mypy_extensions import i64

from arena.engine.counts import Counts
from arena.engine.numbers import IntList, int_list
from arena.games.reinforcements.cards import CARDS


@final
class Variant:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self.max_turns: i64 = options["max_turns"]
        self.has_totems: bool = options["totems"] == "on"
        self.opens_with_truce: bool = options["opening"] == "truce"
        copies, deck = _copies_and_deck(options["deck"])
        self.copies: Final = copies
        """The number of copies of each card, indexed by card number."""
        self.deck: Final = deck
        """The card number of every card in the deck. This list and `copies` are shared, so never change them."""

    def is_truce(self, turn: i64) -> bool:
        return self.opens_with_truce and turn == 1


@lru_cache(maxsize=64)
def _copies_and_deck(deck: Counts) -> tuple[IntList, IntList]:
    every_card = [card.number for card in CARDS for _ in range(deck[card.face])]
    return int_list([deck[card.face] for card in CARDS]), int_list([int(number) for number in every_card])
