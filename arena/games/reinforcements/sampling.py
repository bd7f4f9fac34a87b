"""Deals the cards that a seat has not seen into the places that it cannot see."""

from typing import Final

from mypy_extensions import i64

from arena.engine.events import NO_CARD
from arena.engine.luck import Luck
from arena.engine.numbers import Numbers, no_numbers, numbers
from arena.games.reinforcements.codes import COPIES, FACES, KINDS_OF_CARD, NO_COLOUR, colour_of
from arena.games.reinforcements.kingdom import Pile, Realm

STREAM: Final = 0
EXACT_TRIES: Final = 30
FULL_DECK: Final = numbers(COPIES)


def unseen_counts(realms: list[Realm], discard_pile: list[int]) -> Numbers:
    """How many of each card are in hidden places."""
    counts = FULL_DECK.copy()
    _subtract(counts, discard_pile)
    for realm in realms:
        _subtract(counts, realm.hand)
        for stack in realm.stacks:
            _subtract(counts, stack.cards)
    return counts


def _subtract(counts: Numbers, cards: list[int]) -> None:
    for card in cards:
        if card != NO_CARD:
            counts.raise_by(card, -1)


def _spread(counts: Numbers, first: i64, last: i64) -> Numbers:
    cards = no_numbers()
    for card in range(first, last):
        for _ in range(counts.at(card)):
            cards.add(card)
    return cards


def deal(
    realms: list[Realm], seat: i64, discard_pile: list[int], pile_size: i64, pile_most: list[int], luck: Luck
) -> Numbers:
    """Replaces the opponents in `realms` with whole ones, and gives the draw pile.

    `pile_most` is the most of each card that the draw pile can hold; empty until it has been reshuffled.
    A try that runs into a dead end is thrown away. The real deal is one that does not, so this ends.
    """
    masked = realms.copy()
    unseen = unseen_counts(realms, discard_pile)
    tries = 0
    while True:
        tries += 1
        opponents = []
        for other in range(len(realms)):
            if other != seat:
                realms[other] = masked[other].copy()
                opponents.append(realms[other])
        pile = _try_deal(opponents, unseen.copy(), pile_size, pile_most, luck, tries <= EXACT_TRIES)
        if pile is not None:
            return pile


def _try_deal(
    opponents: list[Realm], unseen: Numbers, pile_size: i64, pile_most: list[int], luck: Luck, exact: bool
) -> Numbers | None:
    for realm in opponents:
        _subtract(unseen, realm.clues)
        if not _place_clues(realm, luck):
            return None
    pile: list[int] = []
    if pile_most:
        possible = _spread(
            numbers([min(pile_most[c], unseen.at(c)) for c in range(KINDS_OF_CARD)]), 0, KINDS_OF_CARD
        )
        pile = [luck.take(STREAM, possible) for _ in range(pile_size)]
        _subtract(unseen, pile)

    by_colour = [_spread(unseen, colour * FACES, (colour + 1) * FACES) for colour in range(3)]
    stacks = [stack for realm in opponents for stack in realm.stacks if not stack.face_up]
    for stack in stacks:
        if stack.colour != NO_COLOUR and not _fill(stack, by_colour[stack.colour], luck):
            return None
    if not _fill_pairs([s for s in stacks if s.colour == NO_COLOUR and len(s.cards) == 2], by_colour, luck, exact):
        return None
    rest = by_colour[0]
    for cards in by_colour[1:]:
        for index in range(cards.size):
            rest.add(cards.at(index))
    for stack in stacks:
        if stack.colour == NO_COLOUR:
            _fill(stack, rest, luck)
    for realm in opponents:
        realm.hand = sorted([luck.take(STREAM, rest) if card == NO_CARD else card for card in realm.hand])
    luck.shuffle(STREAM, rest)
    return numbers(pile) if pile_most else rest


def _place_clues(realm: Realm, luck: Luck) -> bool:
    for index in range(len(realm.clues) - 1, -1, -1):
        card = realm.clues[index]
        places = [(-1, position) for position, held in enumerate(realm.hand) if held == NO_CARD]
        for number, stack in enumerate(realm.stacks):
            if stack.colour == NO_COLOUR or stack.colour == colour_of(card):
                for position, mark in enumerate(stack.marks):
                    if mark > index and stack.cards[position] == NO_CARD:
                        places.append((number, position))
        if not places:
            return False
        number, position = places[luck.below(STREAM, len(places))]
        if number < 0:
            realm.hand[position] = card
        else:
            realm.stacks[number].cards[position] = card
            realm.stacks[number].colour = colour_of(card)
    return True


def _fill(stack: Pile, cards: Numbers, luck: Luck) -> bool:
    for position in range(len(stack.cards)):
        if stack.cards[position] == NO_CARD:
            if not cards.size:
                return False
            stack.cards[position] = luck.take(STREAM, cards)
    stack.colour = colour_of(stack.cards[0])
    return True


def _pairs(cards: Numbers) -> i64:
    return cards.size * (cards.size - 1)


def _fill_pairs(stacks: list[Pile], by_colour: list[Numbers], luck: Luck, exact: bool) -> bool:
    """Stacks of two cards that share an unknown colour, which is as likely as it has pairs left.

    Drawing among as many tickets as there were pairs at first, and giving up on a blank, makes every
    whole deal equally likely. With very few cards left that rarely succeeds, so `exact` can be waived.
    """
    tickets = 0
    for stack in stacks:
        red, blue, green = _pairs(by_colour[0]), _pairs(by_colour[1]), _pairs(by_colour[2])
        tickets = max(tickets if exact else 0, red + blue + green)
        ticket = luck.below(STREAM, max(tickets, 1))
        if ticket >= red + blue + green:
            return False
        _fill(stack, by_colour[0 if ticket < red else 1 if ticket < red + blue else 2], luck)
    return True
