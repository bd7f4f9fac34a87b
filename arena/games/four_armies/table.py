"""All that lies on the table."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.numbers import Numbers, no_numbers
from arena.engine.pickling import with_fields
from arena.games.four_armies.cards import ARMIES, ARMY_SIZE, Card, Suit

# The phases
DRAFT: Final = "draft"
ATTACK: Final = "attack"
DEFEND: Final = "defend"
HEAL: Final = "heal"
REVIVE: Final = "revive"
OVER: Final = "over"
PHASES: Final = [DRAFT, ATTACK, DEFEND, HEAL, REVIVE, OVER]


def marks_of(cards: list[Card]) -> i64:
    """A set of cards, as a bit for each card's number."""
    marks: i64 = 0
    for card in cards:
        marks |= 1 << card.number
    return marks


def marked(cards: list[Card], marks: i64) -> list[Card]:
    return [card for card in cards if marks >> card.number & 1]


@final
@mypyc_attr(acyclic=True)
class Army:
    def __init__(self, suit: Suit | None, cards: list[Card], hand: list[Card], hidden: i64 = 0) -> None:
        self.suit: Final = suit
        self.cards: Final = cards
        """From the Ace to the King, dead or alive. The list is shared, and never changes."""
        self.hand = hand
        self.hidden = hidden
        """On a table as another seat sees it, the hand is empty, and this is how many cards it has."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Army, (self.suit, self.cards, self.hand, self.hidden)


def army_of(suit: Suit | None) -> Army:
    return Army(suit, [] if suit is None else ARMIES[suit], [])


@final
@mypyc_attr(acyclic=True)
class Table:
    def __init__(
        self, armies: list[Army], health: Numbers, fought: list[Card], choices: list[Card], fallen: list[int]
    ) -> None:
        self.armies: Final = armies
        self.health_by_number: Final = health
        self.fought: Final = fought
        """In this round, in the order in which they were laid."""
        self.choices: Final = choices
        """The cards that may now be healed or revived."""
        self.fallen: Final = fallen
        """The seats whose King has died, the earliest first."""
        self.phase = DRAFT
        self.round: i64 = 0
        self.leader: i64 = 0
        self.turn: i64 = 0
        """How many seats after the leader the attacker sits; or, at the end of a round, the user of a power."""
        self.attacking: Card | None = None
        self.battles: i64 = 0
        self.used: i64 = 0
        """Marks the used piles or, with no decks, the cards that were revived in the middle of this round."""
        self.known: i64 = 0
        """Knowledge. Marks the cards that all know to be in a hand, or to be the hidden attacker."""

    def add_to_used(self, card: Card) -> None:
        self.used |= 1 << card.number

    def used_by(self, seat: i64) -> list[Card]:
        return marked(self.armies[seat].cards, self.used)

    def clear_used(self, seat: i64) -> None:
        self.used &= ~marks_of(self.armies[seat].cards)

    def owner(self, card: Card) -> i64:
        return [army.suit for army in self.armies].index(card.suit)

    def health(self, card: Card) -> i64:
        return self.health_by_number.at(card.number)

    def set_health(self, card: Card, health: i64) -> None:
        self.health_by_number.set(card.number, health)

    def unspent(self, seat: i64) -> Numbers:
        """The numbers of that army's living cards that are not used, not in its hand and have not just fought."""
        army = self.armies[seat]
        ace, found = army.cards[0].number, no_numbers(room=ARMY_SIZE)
        spent = self.used | marks_of(self.fought) | marks_of(army.hand)
        for number in range(ace, ace + ARMY_SIZE):
            if self.health_by_number.at(number) > 0 and not spent >> number & 1:
                found.add(number)
        return found

    def seat_at(self, turn: i64) -> i64:
        return (self.leader + turn) % len(self.armies)

    def with_armies(self, armies: list[Army]) -> Table:
        """A copy of all the rest."""
        twin = Table(
            armies, self.health_by_number.copy(), self.fought.copy(), self.choices.copy(), self.fallen.copy()
        )
        twin.phase, twin.round, twin.leader, twin.turn = self.phase, self.round, self.leader, self.turn
        twin.attacking, twin.battles, twin.used, twin.known = self.attacking, self.battles, self.used, self.known
        return twin

    def copy(self) -> Table:
        return self.with_armies(
            [Army(army.suit, army.cards, army.hand.copy(), army.hidden) for army in self.armies]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return with_fields(self, (self.armies, self.health_by_number, self.fought, self.choices, self.fallen))


def new_table(players: i64, full_healths: Numbers) -> Table:
    return Table([army_of(None) for _ in range(players)], full_healths.copy(), [], [], [])


NO_TABLE: Final = new_table(0, no_numbers())
