"""All that lies on the table. The fields marked as knowledge are for knowledge.py, not the rules."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.history import NO_SEAT
from arena.engine.numbers import Numbers, no_numbers, numbers
from arena.engine.pickling import with_fields
from arena.games.reinforcements.cards import FACES_IN_A_COLOUR, TOTEMS, Card, Colour, Face, Totem

MOST_STACKS: Final = 5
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
class Stack:
    """From the Foundation to the lead card."""

    def __init__(self, colour: Colour, cards: list[Card], marks: list[int], face_up: bool, shows: bool) -> None:
        self.colour = colour
        self.cards: Final = cards
        self.face_up = face_up
        self.marks = marks
        """Knowledge. For each card, TURNED_UP; or how many of its owner's `known_cards` it could be."""
        self.shows_colour = shows
        """Knowledge. Whether any card has been turned up, even one that has gone since."""

    def add(self, card: Card) -> None:
        self.cards.append(card)
        self.marks.append(0)

    def remove(self, position: i64) -> Card:
        self.marks.pop(position)
        return self.cards.pop(position)

    def colour_number(self) -> i64:
        return self.cards[0].number // FACES_IN_A_COLOUR

    def copy(self) -> Stack:
        return Stack(self.colour, self.cards.copy(), self.marks.copy(), self.face_up, self.shows_colour)

    def __reduce__(self) -> tuple[Any, ...]:
        return Stack, (self.colour, self.cards, self.marks, self.face_up, self.shows_colour)


def founded_on(card: Card) -> Stack:
    return Stack(card.colour, [card], [0], False, False)


@final
@mypyc_attr(acyclic=True)
class Kingdom:
    def __init__(self, hand: list[Card], stacks: list[Stack], known_cards: list[Card], shielded: bool) -> None:
        self.hand: Final = hand
        self.stacks: Final = stacks
        self.shielded = shielded
        self.known_cards: Final = known_cards
        """Knowledge. The cards that all saw enter the hand and none saw leave, oldest first. Each is still in
        the hand, or is a hidden card that was laid later."""

    def face_up(self, colour: Colour) -> i64:
        """How many of its stacks of that colour are."""
        count: i64 = 0
        for stack in self.stacks:
            if stack.face_up and stack.colour is colour:
                count += 1
        return count

    def copy(self) -> Kingdom:
        stacks = [stack.copy() for stack in self.stacks]
        return Kingdom(self.hand.copy(), stacks, self.known_cards.copy(), self.shielded)

    def __reduce__(self) -> tuple[Any, ...]:
        return Kingdom, (self.hand, self.stacks, self.known_cards, self.shielded)


@final
@mypyc_attr(acyclic=True)
class Actions:
    """What is left of this turn."""

    def __init__(self, main: bool, barrage: i64, fortify: i64, adapt: i64) -> None:
        self.main = main
        self.barrage = barrage
        self.fortify = fortify
        self.adapt = adapt
        self.discarding = False
        self.doubled = False
        self.unclear = False
        """Knowledge. Opponents cannot tell whether a Defend took the Main action or a Fortify."""

    def gain(self, colour: Colour) -> None:
        if colour is Colour.RED:
            self.barrage += 1
        elif colour is Colour.BLUE:
            self.fortify += 1
        else:
            self.adapt += 1

    def copy(self) -> Actions:
        twin = Actions(self.main, self.barrage, self.fortify, self.adapt)
        twin.discarding, twin.doubled, twin.unclear = self.discarding, self.doubled, self.unclear
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return with_fields(self, (self.main, self.barrage, self.fortify, self.adapt))


def no_actions() -> Actions:
    return Actions(False, 0, 0, 0)


@final
@mypyc_attr(acyclic=True)
class Table:
    def __init__(
        self,
        kingdoms: list[Kingdom],
        actions: Actions,
        draw_pile: Numbers,
        discard_pile: list[Card],
        holders: Numbers,
        fallen: list[int],
    ) -> None:
        self.kingdoms: Final = kingdoms
        self.actions = actions
        self.draw_pile = draw_pile
        """The cards' numbers."""
        self.discard_pile: Final = discard_pile
        self.holders: Final = holders
        """The seat that has each of TOTEMS, or NO_SEAT."""
        self.fallen: Final = fallen
        """The seats that are out, the earliest first."""
        self.phase = SET_UP
        self.turn: i64 = 0
        self.attacks: i64 = 0
        self.ties: i64 = 0
        self.reveals: i64 = 0
        self.summons: i64 = 0
        self.pile_bounds: list[Numbers] = []
        """Knowledge, once the discard pile has become the draw pile. For each seat, the most of each card that
        can still be in it."""

    def power(self, card: Card) -> i64:
        power = card.base_power
        if card.face is Face.PEASANTS:
            for discarded in self.discard_pile:
                power += 1 if discarded.face is Face.PEASANTS else 0
        return power

    def holder(self, totem: Totem) -> i64:
        return self.holders.at(TOTEMS.index(totem))

    def give(self, totem: Totem, seat: i64) -> None:
        self.holders.set(TOTEMS.index(totem), seat)

    def totems_of(self, seat: i64) -> list[Totem]:
        return [totem for index, totem in enumerate(TOTEMS) if self.holders.at(index) == seat]

    def with_cards(self, kingdoms: list[Kingdom], draw_pile: Numbers) -> Table:
        """A copy of all that everyone sees, with those for the rest."""
        twin = Table(
            kingdoms,
            self.actions.copy(),
            draw_pile,
            self.discard_pile.copy(),
            self.holders.copy(),
            self.fallen.copy(),
        )
        twin.phase, twin.turn, twin.attacks = self.phase, self.turn, self.attacks
        twin.ties, twin.reveals, twin.summons = self.ties, self.reveals, self.summons
        return twin

    def copy(self) -> Table:
        twin = self.with_cards([kingdom.copy() for kingdom in self.kingdoms], self.draw_pile.copy())
        for bounds in self.pile_bounds:
            twin.pile_bounds.append(bounds.copy())
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        cards = (self.kingdoms, self.actions, self.draw_pile, self.discard_pile)
        return with_fields(self, (*cards, self.holders, self.fallen))


def new_table(players: i64) -> Table:
    kingdoms = [Kingdom([], [], [], False) for _ in range(players)]
    return Table(kingdoms, no_actions(), no_numbers(), [], numbers([NO_SEAT] * len(TOTEMS)), [])


NO_TABLE: Final = new_table(0)
