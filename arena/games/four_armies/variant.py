"""The options of 4 Armies, as typed attributes that the compiled rules can read quickly."""

from collections.abc import Mapping
from typing import Any, Final, final

from mypy_extensions import i64

from arena.engine.numbers import IntList, int_list
from arena.games.four_armies.cards import CARDS, Card

_WITH_POWERS: Final = int_list([card.full_health for card in CARDS])
_WITHOUT_POWERS: Final = int_list([card.value for card in CARDS])


@final
class Variant:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self.max_rounds: i64 = options["max_rounds"]
        self.damage_is_margin: bool = options["damage"] == "margin"
        self.deals_suits: bool = options["suits"] == "dealt"
        self.has_decks: bool = options["hands"] == "deck"
        self.defends_blind: bool = options["defence"] == "blind"
        self.has_powers: bool = options["powers"] != "off"
        self.powers_after_round: bool = options["powers"] == "round"
        self.powers_after_battle: bool = options["powers"] == "battle"
        self.may_decline_to_revive: bool = options["revive"] == "optional"
        self.revives_all: bool = options["revive"] == "all"
        self.full_healths: IntList = _WITH_POWERS if self.has_powers else _WITHOUT_POWERS
        """Each card's full health, indexed by card number. The list is shared, so never change it."""

    def full_health(self, card: Card) -> i64:
        return self.full_healths.at(card.number)
