"""The mutable data of a game of 4 Armies, which rules.py changes, and the options that it reads.

Fields marked "Knowledge" record what the players have seen. knowledge.py maintains them, and they do not affect
play.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.numbers import IntList, empty_int_list, int_list
from arena.engine.packed import reduce_with_fields
from arena.games.four_armies.cards import ARMIES, ARMY_SIZE, CARDS, Card, Suit

# The phases
DRAFT: Final = "draft"
ATTACK: Final = "attack"
DEFEND: Final = "defend"
HEAL: Final = "heal"
REVIVE: Final = "revive"
OVER: Final = "over"
PHASES: Final = [DRAFT, ATTACK, DEFEND, HEAL, REVIVE, OVER]


def to_bitmask(cards: list[Card]) -> i64:
    """Return a set of cards as an integer, with one bit set for each card's number."""
    bitmask: i64 = 0
    for card in cards:
        bitmask |= 1 << card.number
    return bitmask


def _are_same_cards(cards: list[Card], others: list[Card]) -> bool:
    """When compiled, this is several times faster than `==`."""
    index: i64 = 0
    while index < len(cards) == len(others) and cards[index] is others[index]:
        index += 1
    return index == len(cards) == len(others)


def select_cards(cards: list[Card], bitmask: i64) -> list[Card]:
    return [card for card in cards if bitmask >> card.number & 1]


@final
@mypyc_attr(acyclic=True)
class MutableArmy:
    def __init__(self, suit: Suit | None, cards: list[Card], hand: list[Card], hidden: i64 = 0) -> None:
        self.suit: Final = suit
        self.cards: Final = cards
        """All the army's cards from the Ace to the King, dead or alive. The list is shared, so never change it."""
        self.hand = hand
        self.hidden = hidden
        """The number of hidden cards in the hand. In another seat's view, this is set and `hand` is empty."""

    def __reduce__(self) -> tuple[Any, ...]:
        return MutableArmy, (self.suit, self.cards, self.hand, self.hidden)


def new_army(suit: Suit | None) -> MutableArmy:
    return MutableArmy(suit, [] if suit is None else ARMIES[suit], [])


@final
@mypyc_attr(acyclic=True)
class GameTable:
    def __init__(
        self, armies: list[MutableArmy], health: IntList, fought: list[Card], choices: list[Card], fallen: list[int]
    ) -> None:
        self.armies: Final = armies
        self.health_by_number: Final = health
        self.fought: Final = fought
        """The cards that have fought in this round, in the order in which they were played."""
        self.choices: Final = choices
        """The cards that may now be healed or revived."""
        self.fallen: Final = fallen
        """The seats whose King has died, the earliest first."""
        self.phase = DRAFT
        self.round: i64 = 0
        self.leader: i64 = 0
        self.turn: i64 = 0
        """The attacker's offset from the leader. At the end of a round, the offset of the seat using its power."""
        self.attacking: Card | None = None
        self.battles: i64 = 0
        self.used: i64 = 0
        """A bitmask of the used piles or, without decks, of the cards that were revived during this round."""
        self.known: i64 = 0
        """Knowledge. A bitmask of the cards that everyone knows to be in a hand or attacking face down."""

    def add_to_used(self, card: Card) -> None:
        self.used |= 1 << card.number

    def used_by(self, seat: i64) -> list[Card]:
        return select_cards(self.armies[seat].cards, self.used)

    def clear_used(self, seat: i64) -> None:
        self.used &= ~to_bitmask(self.armies[seat].cards)

    def owner(self, card: Card) -> i64:
        return [army.suit for army in self.armies].index(card.suit)

    def health(self, card: Card) -> i64:
        return self.health_by_number.at(card.number)

    def set_health(self, card: Card, health: i64) -> None:
        self.health_by_number.set(card.number, health)

    def unspent(self, seat: i64) -> IntList:
        """Return the numbers of the army's living cards that are not used, not in its hand and not in `fought`."""
        army = self.armies[seat]
        ace, available = army.cards[0].number, empty_int_list(capacity=ARMY_SIZE)
        spent = self.used | to_bitmask(self.fought) | to_bitmask(army.hand)
        for number in range(ace, ace + ARMY_SIZE):
            if self.health_by_number.at(number) > 0 and not spent >> number & 1:
                available.add(number)
        return available

    def seat_at(self, turn: i64) -> i64:
        return (self.leader + turn) % len(self.armies)

    def has_same_position(self, other: GameTable) -> bool:
        """Compare two tables that followed the same move."""
        for seat in range(len(self.armies)):
            army, other_army = self.armies[seat], other.armies[seat]
            if army.suit is not other_army.suit or not _are_same_cards(army.hand, other_army.hand):
                return False
        return (
            self.health_by_number.has_same_prefix(other.health_by_number, len(CARDS))
            and (self.phase, self.round, self.leader, self.turn)
            == (other.phase, other.round, other.leader, other.turn)
            and self.used == other.used
            and _are_same_cards(self.choices, other.choices)
            and _are_same_cards(self.fought, other.fought)
        )

    def copy_with(self, armies: list[MutableArmy]) -> GameTable:
        """Return a copy of this table that has the given armies."""
        clone = GameTable(
            armies, self.health_by_number.copy(), self.fought.copy(), self.choices.copy(), self.fallen.copy()
        )
        clone.phase, clone.round, clone.leader, clone.turn = self.phase, self.round, self.leader, self.turn
        clone.attacking, clone.battles = self.attacking, self.battles
        clone.used, clone.known = self.used, self.known
        return clone

    def copy(self) -> GameTable:
        armies = [MutableArmy(army.suit, army.cards, army.hand.copy(), army.hidden) for army in self.armies]
        return self.copy_with(armies)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_with_fields(
            self, (self.armies, self.health_by_number, self.fought, self.choices, self.fallen)
        )


def new_table(players: i64, full_healths: IntList) -> GameTable:
    return GameTable([new_army(None) for _ in range(players)], full_healths.copy(), [], [], [])


EMPTY_TABLE: Final = new_table(0, empty_int_list())


_WITH_POWERS: Final = int_list([card.full_health for card in CARDS])
_WITHOUT_POWERS: Final = int_list([card.value for card in CARDS])


@final
class Variant:
    """The options, as typed attributes that the compiled rules can read quickly. rules.md explains each."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.max_rounds: i64 = options["max_rounds"]
        self.ranks_survivors: bool = options["survivors"] == "ranked"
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
