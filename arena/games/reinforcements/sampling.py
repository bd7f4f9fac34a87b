"""Deals the cards that a seat has not seen into the places that it cannot see.

`ismcts` must never change how it plays, so neither may the order in which this draws on its luck.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from arena.engine.cards import insert_sorted
from arena.engine.luck import Luck
from arena.engine.numbers import Numbers, no_numbers, numbers
from arena.games.reinforcements.cards import CARDS, COLOURS, FACES_IN_A_COLOUR, Card
from arena.games.reinforcements.seen import SeenKingdom, SeenStack, SeenTable, subtract
from arena.games.reinforcements.table import Kingdom, Stack, Table

EXACT_TRIES: Final = 30
ANY_COLOUR: Final = -1


@final
class _OpenStack:
    """A stack whose hidden cards, which are None, are being filled in."""

    def __init__(self, seen: SeenStack) -> None:
        self.seen = seen
        self.cards = seen.cards.copy()
        self.colour: i64 = ANY_COLOUR if seen.colour is None else COLOURS.index(seen.colour)

    def put(self, position: i64, card: Card) -> None:
        self.cards[position] = card
        self.colour = card.number // FACES_IN_A_COLOUR

    def fill_from(self, cards: Numbers, luck: Luck) -> bool:
        for position in range(len(self.cards)):
            if self.cards[position] is None:
                if not cards.size:
                    return False
                self.put(position, CARDS[luck.take(cards)])
        return True

    def whole(self) -> Stack:
        cards, seen = [card for card in self.cards if card is not None], self.seen
        return Stack(cards[0].colour, cards, seen.marks.copy(), seen.face_up, seen.shows_colour)


@final
class _OpenKingdom:
    def __init__(self, seen: SeenKingdom) -> None:
        self.seen = seen
        self.hand: list[Card] = []
        self.stacks = [_OpenStack(stack) for stack in seen.stacks]

    def place_known_cards(self, luck: Luck) -> bool:
        """Each goes to the hand, or to a hidden place that was filled after it was seen."""
        known_cards = self.seen.known_cards
        for index in range(len(known_cards) - 1, -1, -1):
            card = known_cards[index]
            in_hand = self.seen.hand_size - len(self.hand)
            in_stacks = self._places_for(card, index)
            if in_hand + len(in_stacks) == 0:
                return False
            place = luck.below(in_hand + len(in_stacks))
            if place < in_hand:
                insert_sorted(self.hand, card)
            else:
                stack, position = in_stacks[place - in_hand]
                stack.put(position, card)
        return True

    def _places_for(self, card: Card, index: i64) -> list[tuple[_OpenStack, int]]:
        return [
            (stack, position)
            for stack in self.stacks
            if stack.colour == ANY_COLOUR or stack.colour == card.number // FACES_IN_A_COLOUR
            for position, mark in enumerate(stack.seen.marks)
            if mark > index and stack.cards[position] is None
        ]

    def whole(self) -> Kingdom:
        stacks = [stack.whole() for stack in self.stacks]
        return Kingdom(self.hand, stacks, self.seen.known_cards.copy(), self.seen.shielded)


def deal(seen: SeenTable, seat: i64, copies: Numbers, luck: Luck) -> Table:
    """A try that runs into a dead end is thrown away. The real deal is one that does not, so this ends."""
    unseen = seen.unseen(copies)
    tries = 0
    while True:
        tries += 1
        kingdoms = [_OpenKingdom(kingdom) for kingdom in seen.kingdoms]
        kingdoms[seat].hand = seen.hand.copy()
        opponents = [kingdom for owner, kingdom in enumerate(kingdoms) if owner != seat]
        pile = _try_deal(seen, opponents, unseen.copy(), luck, exact=tries <= EXACT_TRIES)
        if pile is not None:
            return seen.public.with_cards([kingdom.whole() for kingdom in kingdoms], pile)


def _try_deal(
    seen: SeenTable, opponents: list[_OpenKingdom], unseen: Numbers, luck: Luck, exact: bool
) -> Numbers | None:
    """Fills the opponents' hands and stacks, and gives the draw pile."""
    for kingdom in opponents:
        subtract(unseen, kingdom.seen.known_cards)
        if not kingdom.place_known_cards(luck):
            return None
    pile = None if seen.pile_bounds is None else _draw_pile(unseen, seen.pile_bounds, seen.pile_size, luck)

    by_colour = [
        _spread(unseen, colour * FACES_IN_A_COLOUR, (colour + 1) * FACES_IN_A_COLOUR)
        for colour in range(len(COLOURS))
    ]
    stacks = [stack for kingdom in opponents for stack in kingdom.stacks]
    for stack in stacks:
        if stack.colour != ANY_COLOUR and not stack.fill_from(by_colour[stack.colour], luck):
            return None
    pairs = [stack for stack in stacks if stack.colour == ANY_COLOUR and len(stack.cards) == 2]
    if not _fill_pairs(pairs, by_colour, luck, exact):
        return None

    rest = by_colour[0]
    for cards in by_colour[1:]:
        for index in range(cards.size):
            rest.add(cards.at(index))
    for stack in stacks:
        stack.fill_from(rest, luck)
    for kingdom in opponents:
        while len(kingdom.hand) < kingdom.seen.hand_size:
            insert_sorted(kingdom.hand, CARDS[luck.take(rest)])
    luck.shuffle(rest)
    return rest if pile is None else pile


def _draw_pile(unseen: Numbers, bounds: Numbers, size: i64, luck: Luck) -> Numbers:
    """After a reshuffle, the pile holds only what was discarded. Its cards are taken out of `unseen`."""
    counts = numbers([min(bounds.at(number), unseen.at(number)) for number in range(unseen.size)])
    possible, pile = _spread(counts, 0, counts.size), no_numbers(room=size)
    for _ in range(size):
        number = luck.take(possible)
        pile.add(number)
        unseen.raise_by(number, -1)
    return pile


def _spread(counts: Numbers, first: i64, end: i64) -> Numbers:
    """Each of those cards, as many times as it is counted."""
    cards = no_numbers(room=32)
    for number in range(first, end):
        for _ in range(counts.at(number)):
            cards.add(number)
    return cards


def _pairs(cards: Numbers) -> i64:
    return cards.size * (cards.size - 1)


def _fill_pairs(stacks: list[_OpenStack], by_colour: list[Numbers], luck: Luck, exact: bool) -> bool:
    """Stacks of two cards that share an unknown colour, which is as likely as it has pairs left.

    Drawing among as many tickets as there were pairs at first, and giving up on a blank, makes every
    whole deal equally likely. With very few cards left that rarely succeeds, so `exact` can be waived.
    """
    tickets: i64 = 0
    for stack in stacks:
        red, blue, green = _pairs(by_colour[0]), _pairs(by_colour[1]), _pairs(by_colour[2])
        tickets = max(tickets if exact else 0, red + blue + green)
        ticket = luck.below(max(tickets, 1))
        if ticket >= red + blue + green:
            return False
        stack.fill_from(by_colour[0 if ticket < red else 1 if ticket < red + blue else 2], luck)
    return True
