"""Samples a full Reinforcements table from one seat's view, by dealing the unseen cards into the hidden places.

The `ismcts` bot must never change how it plays, so the order in which this module uses `luck` must never change.
"""

from typing import Final, final

from mypy_extensions import i64

from arena.engine.cards import insert_sorted
from arena.engine.luck import Luck
from arena.engine.numbers import IntList, empty_int_list, int_list
from arena.games.reinforcements.cards import CARDS, COLOURS, FACES_PER_COLOUR, Card
from arena.games.reinforcements.seen import SeenKingdom, SeenStack, SeenTable, subtract
from arena.games.reinforcements.table import GameTable, MutableKingdom, MutableStack

MAX_EXACT_TRIES: Final = 30
ANY_COLOUR: Final = -1


@final
class _PartialStack:
    """A stack that is being filled in. A card that has not been dealt yet is None."""

    def __init__(self, seen: SeenStack) -> None:
        self.seen = seen
        self.cards = seen.cards.copy()
        self.colour: i64 = ANY_COLOUR if seen.colour is None else COLOURS.index(seen.colour)

    def put(self, position: i64, card: Card) -> None:
        self.cards[position] = card
        self.colour = card.number // FACES_PER_COLOUR

    def fill_from(self, cards: IntList, luck: Luck) -> bool:
        for position in range(len(self.cards)):
            if self.cards[position] is None:
                if not cards.size:
                    return False
                self.put(position, CARDS[luck.pop_random(cards)])
        return True

    def finish(self) -> MutableStack:
        cards, seen = [card for card in self.cards if card is not None], self.seen
        return MutableStack(cards[0].colour, cards, seen.marks.copy(), seen.face_up, seen.shows_colour)


@final
class _PartialKingdom:
    def __init__(self, seen: SeenKingdom) -> None:
        self.seen = seen
        self.hand: list[Card] = []
        self.stacks = [_PartialStack(stack) for stack in seen.stacks]

    def place_known_cards(self, luck: Luck) -> bool:
        """Put each known card in the hand, or in a hidden place that was filled after the card was seen."""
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

    def _places_for(self, card: Card, index: i64) -> list[tuple[_PartialStack, int]]:
        return [
            (stack, position)
            for stack in self.stacks
            if stack.colour == ANY_COLOUR or stack.colour == card.number // FACES_PER_COLOUR
            for position, mark in enumerate(stack.seen.marks)
            if mark > index and stack.cards[position] is None
        ]

    def finish(self) -> MutableKingdom:
        stacks = [stack.finish() for stack in self.stacks]
        return MutableKingdom(self.hand, stacks, self.seen.known_cards.copy(), self.seen.shielded)


def sample_table(seen: SeenTable, seat: i64, copies: IntList, luck: Luck) -> GameTable:
    """Return a random table that is consistent with what the seat has seen.

    An attempt that reaches a dead end is discarded. The real deal is always a possible result, so the loop ends.
    """
    unseen = seen.unseen(copies)
    tries = 0
    while True:
        tries += 1
        kingdoms = [_PartialKingdom(kingdom) for kingdom in seen.kingdoms]
        kingdoms[seat].hand = seen.hand.copy()
        opponents = [kingdom for owner, kingdom in enumerate(kingdoms) if owner != seat]
        pile = _try_deal(seen, opponents, unseen.copy(), luck, exact=tries <= MAX_EXACT_TRIES)
        if pile is not None:
            return seen.public.copy_with([kingdom.finish() for kingdom in kingdoms], pile)


def _try_deal(
    seen: SeenTable, opponents: list[_PartialKingdom], unseen: IntList, luck: Luck, exact: bool
) -> IntList | None:
    """Fill the opponents' hands and stacks. Return the draw pile, or None at a dead end."""
    for kingdom in opponents:
        subtract(unseen, kingdom.seen.known_cards)
        if not kingdom.place_known_cards(luck):
            return None
    pile = None if seen.pile_bounds is None else _sample_draw_pile(unseen, seen.pile_bounds, seen.pile_size, luck)

    by_colour = [
        _expand_counts(unseen, colour * FACES_PER_COLOUR, (colour + 1) * FACES_PER_COLOUR)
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
            insert_sorted(kingdom.hand, CARDS[luck.pop_random(rest)])
    luck.shuffle(rest)
    return rest if pile is None else pile


def _sample_draw_pile(unseen: IntList, bounds: IntList, size: i64, luck: Luck) -> IntList:
    """Sample the draw pile after a reshuffle, when it can hold only former discards. Remove them from `unseen`."""
    counts = int_list([min(bounds.at(number), unseen.at(number)) for number in range(unseen.size)])
    possible, pile = _expand_counts(counts, 0, counts.size), empty_int_list(capacity=size)
    for _ in range(size):
        number = luck.pop_random(possible)
        pile.add(number)
        unseen.increment(number, -1)
    return pile


def _expand_counts(counts: IntList, first: i64, end: i64) -> IntList:
    """Return the card numbers from `first` to `end - 1`, each repeated according to `counts`."""
    cards = empty_int_list(capacity=32)
    for number in range(first, end):
        for _ in range(counts.at(number)):
            cards.add(number)
    return cards


def _count_pairs(cards: IntList) -> i64:
    return cards.size * (cards.size - 1)


def _fill_pairs(stacks: list[_PartialStack], by_colour: list[IntList], luck: Luck, exact: bool) -> bool:
    """Fill the two-card stacks of unknown colour. A colour's probability is proportional to its remaining pairs.

    This is rejection sampling: each stack draws from as many tickets as there were pairs at first, and a ticket
    beyond the remaining pairs fails the attempt. That makes every full deal equally likely. With very few cards
    left it rarely succeeds, so `exact=False` turns the rejection off.
    """
    tickets: i64 = 0
    for stack in stacks:
        red, blue, green = _count_pairs(by_colour[0]), _count_pairs(by_colour[1]), _count_pairs(by_colour[2])
        tickets = max(tickets if exact else 0, red + blue + green)
        ticket = luck.below(max(tickets, 1))
        if ticket >= red + blue + green:
            return False
        stack.fill_from(by_colour[0 if ticket < red else 1 if ticket < red + blue else 2], luck)
    return True
