"""The mutable data of a game of Reinforcements, which rules.py changes, and the options that it reads.

Fields marked "Knowledge" record what the players have seen. knowledge.py maintains them, and they do not affect
play.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.counts import Counts
from arena.engine.history import NO_SEAT
from arena.engine.numbers import IntList, empty_int_list, int_list
from arena.engine.packed import reduce_with_fields
from arena.games.reinforcements.cards import CARDS, FACES_PER_COLOUR, TOTEMS, Card, Colour, Face, Totem

MAX_STACKS: Final = 5
FULL_STACK: Final = 3
FULL_BLUE_STACK: Final = 4

# The phases
SET_UP: Final = "set-up"
TURN: Final = "turn"
OVER: Final = "over"
PHASES: Final = [SET_UP, TURN, OVER]

TURNED_UP: Final = -1


@final
@mypyc_attr(acyclic=True)
class MutableStack:
    """A stack of cards, from the Foundation (bottom) to the lead card (top)."""

    def __init__(
        self, colour: Colour, cards: list[Card], marks: list[int], face_up: bool, shows_colour: bool
    ) -> None:
        self.colour = colour
        self.cards: Final = cards
        self.face_up = face_up
        self.marks = marks
        """Knowledge. For each card, TURNED_UP, or a count n: the card may be any of the first n `known_cards`."""
        self.shows_colour = shows_colour
        """Knowledge. Whether any card of the stack has been revealed, even a card that has since been removed."""

    def add(self, card: Card) -> None:
        self.cards.append(card)
        self.marks.append(0)

    def remove(self, position: i64) -> Card:
        self.marks.pop(position)
        return self.cards.pop(position)

    def colour_number(self) -> i64:
        return self.cards[0].number // FACES_PER_COLOUR

    def copy(self) -> MutableStack:
        return MutableStack(self.colour, self.cards.copy(), self.marks.copy(), self.face_up, self.shows_colour)

    def __reduce__(self) -> tuple[Any, ...]:
        return MutableStack, (self.colour, self.cards, self.marks, self.face_up, self.shows_colour)


def new_stack(card: Card) -> MutableStack:
    return MutableStack(card.colour, [card], marks=[0], face_up=False, shows_colour=False)


@final
@mypyc_attr(acyclic=True)
class MutableKingdom:
    def __init__(
        self, hand: list[Card], stacks: list[MutableStack], known_cards: list[Card], shielded: bool
    ) -> None:
        self.hand: Final = hand
        self.stacks: Final = stacks
        self.shielded = shielded
        self.known_cards: Final = known_cards
        """Knowledge. The cards that everyone saw enter the hand, and nobody saw leave, oldest first.

        Each is still in the hand, or was later played face down.
        """

    def count_face_up(self, colour: Colour) -> i64:
        count: i64 = 0
        for stack in self.stacks:
            if stack.face_up and stack.colour is colour:
                count += 1
        return count

    def copy(self) -> MutableKingdom:
        stacks = [stack.copy() for stack in self.stacks]
        return MutableKingdom(self.hand.copy(), stacks, self.known_cards.copy(), self.shielded)

    def __reduce__(self) -> tuple[Any, ...]:
        return MutableKingdom, (self.hand, self.stacks, self.known_cards, self.shielded)


@final
@mypyc_attr(acyclic=True)
class MutableActions:
    """The actions that remain in this turn."""

    def __init__(self, main: bool, barrage: i64, fortify: i64, adapt: i64) -> None:
        self.main = main
        self.barrage = barrage
        self.fortify = fortify
        self.adapt = adapt
        self.discarding = False
        self.doubled = False
        self.ambiguous = False
        """Knowledge. Whether opponents cannot tell if a Defend used the Main action or a Fortify."""

    def gain(self, colour: Colour) -> None:
        if colour is Colour.RED:
            self.barrage += 1
        elif colour is Colour.BLUE:
            self.fortify += 1
        else:
            self.adapt += 1

    def copy(self) -> MutableActions:
        clone = MutableActions(self.main, self.barrage, self.fortify, self.adapt)
        clone.discarding, clone.doubled, clone.ambiguous = self.discarding, self.doubled, self.ambiguous
        return clone

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_with_fields(self, (self.main, self.barrage, self.fortify, self.adapt))


def no_actions() -> MutableActions:
    return MutableActions(main=False, barrage=0, fortify=0, adapt=0)


@final
@mypyc_attr(acyclic=True)
class GameTable:
    def __init__(
        self,
        kingdoms: list[MutableKingdom],
        actions: MutableActions,
        draw_pile: IntList,
        discard_pile: list[Card],
        totem_holders: IntList,
        fallen: list[int],
    ) -> None:
        self.kingdoms: Final = kingdoms
        self.actions = actions
        self.draw_pile = draw_pile
        """The number of each card in the draw pile."""
        self.discard_pile: Final = discard_pile
        self.totem_holders: Final = totem_holders
        """For each Totem in TOTEMS, the seat that holds it, or NO_SEAT."""
        self.fallen: Final = fallen
        """The seats that are out, the earliest first."""
        self.phase = SET_UP
        self.turn: i64 = 0
        self.attacks: i64 = 0
        self.ties: i64 = 0
        self.reveals: i64 = 0
        self.summons: i64 = 0
        self.pile_bounds: list[IntList] = []
        """Knowledge. For each seat, the maximum count of each card in the draw pile. Empty until a reshuffle."""

    def power(self, card: Card) -> i64:
        power = card.base_power
        if card.face is Face.PEASANTS:
            for discarded in self.discard_pile:
                power += 1 if discarded.face is Face.PEASANTS else 0
        return power

    def holder(self, totem: Totem) -> i64:
        return self.totem_holders.at(TOTEMS.index(totem))

    def set_holder(self, totem: Totem, seat: i64) -> None:
        self.totem_holders.set(TOTEMS.index(totem), seat)

    def totems_of(self, seat: i64) -> list[Totem]:
        return [totem for index, totem in enumerate(TOTEMS) if self.totem_holders.at(index) == seat]

    def copy_with(self, kingdoms: list[MutableKingdom], draw_pile: IntList) -> GameTable:
        """Return a copy of the public parts of this table, with the given Kingdoms and draw pile."""
        clone = GameTable(
            kingdoms,
            self.actions.copy(),
            draw_pile,
            self.discard_pile.copy(),
            self.totem_holders.copy(),
            self.fallen.copy(),
        )
        clone.phase, clone.turn, clone.attacks = self.phase, self.turn, self.attacks
        clone.ties, clone.reveals, clone.summons = self.ties, self.reveals, self.summons
        return clone

    def copy(self) -> GameTable:
        clone = self.copy_with([kingdom.copy() for kingdom in self.kingdoms], self.draw_pile.copy())
        for bounds in self.pile_bounds:
            clone.pile_bounds.append(bounds.copy())
        return clone

    def __reduce__(self) -> tuple[Any, ...]:
        cards = (self.kingdoms, self.actions, self.draw_pile, self.discard_pile)
        return reduce_with_fields(self, (*cards, self.totem_holders, self.fallen))


def new_table(players: i64) -> GameTable:
    kingdoms = [MutableKingdom(hand=[], stacks=[], known_cards=[], shielded=False) for _ in range(players)]
    return GameTable(kingdoms, no_actions(), empty_int_list(), [], int_list([NO_SEAT] * len(TOTEMS)), [])


EMPTY_TABLE: Final = new_table(0)


@final
class Variant:
    """The options, as typed attributes that the compiled rules can read quickly. rules.md explains each."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.max_turns: i64 = options["max_turns"]
        self.ranks_survivors: bool = options["survivors"] == "ranked"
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
