"""The table as one seat sees it."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.numbers import Numbers
from arena.engine.packed import blank
from arena.games.reinforcements import fields
from arena.games.reinforcements.cards import CARDS, COLOURS, Card, Colour
from arena.games.reinforcements.table import TURNED_UP, Stack, Table

# A stack's key has these in its low bits, and then a field for each card, the Foundation first.
FACE_UP: Final = 1
SHOWS_COLOUR: Final = 2
IS_OWN: Final = 4
COLOUR_AT: Final = 3
CARDS_AT: Final = 5
# A card's field has its mark plus 1 above its number plus 1, so it is never 0.
MARK_AT: Final = 5
FIELD_SIZE: Final = 13
HIDDEN: Final = 31

MOST_REMEMBERED: Final = 8192


@final
class SeenStack:
    """Never changed. Few stacks differ from one view to the next, so each is made once, and found by its key."""

    def __init__(self, key: i64) -> None:
        self.key = key
        self.face_up = key & FACE_UP != 0
        self.shows_colour = key & SHOWS_COLOUR != 0
        self.colour: Colour | None = COLOURS[key >> COLOUR_AT & 3] if key & (SHOWS_COLOUR | IS_OWN) else None
        self.cards: list[Card | None] = []
        self.marks: list[int] = []
        rest = key >> CARDS_AT
        while rest:
            self.cards.append(None if rest & HIDDEN == HIDDEN else CARDS[(rest & HIDDEN) - 1])
            self.marks.append((rest >> MARK_AT & 255) - 1)
            rest >>= FIELD_SIZE
        self.in_a_view, values = blank(fields.Stack)
        values["colour"] = self.colour
        values["cards"] = tuple(self.cards)
        values["face_up"] = self.face_up
        values["turned_up"] = tuple(mark == TURNED_UP for mark in self.marks)


_REMEMBERED: Final[dict[int, SeenStack]] = {}


def stack_of(key: int) -> SeenStack:
    stack = _REMEMBERED.get(key)
    if stack is None:
        if len(_REMEMBERED) == MOST_REMEMBERED:
            _REMEMBERED.clear()
        stack = _REMEMBERED[key] = SeenStack(key)
    return stack


def see(stack: Stack, is_own: bool) -> SeenStack:
    key: i64 = (FACE_UP if stack.face_up else 0) | (SHOWS_COLOUR if stack.shows_colour else 0)
    if is_own or stack.shows_colour:
        key |= (IS_OWN if is_own else 0) | stack.colour_number() << COLOUR_AT
    start: i64 = CARDS_AT
    for card, mark in zip(stack.cards, stack.marks):  # noqa: B905 - with `strict`, this would not compile to a loop
        shown: i64 = HIDDEN
        if is_own or mark == TURNED_UP:
            shown = card.number + 1
        key |= (i64(mark + 1) << MARK_AT | shown) << start
        start += FIELD_SIZE
    return stack_of(key)


@final
@mypyc_attr(acyclic=True)
class SeenKingdom:
    def __init__(self, stacks: list[SeenStack], hand_size: i64, known_cards: list[Card], shielded: bool) -> None:
        self.stacks = stacks
        self.hand_size = hand_size
        self.known_cards = known_cards
        self.shielded = shielded


@final
@mypyc_attr(acyclic=True)
class SeenTable:
    def __init__(
        self, public: Table, hand: list[Card], kingdoms: list[SeenKingdom], pile_size: i64, bounds: Numbers | None
    ) -> None:
        self.public = public
        """With no Kingdoms and no draw pile."""
        self.hand = hand
        self.kingdoms = kingdoms
        self.pile_size = pile_size
        self.pile_bounds = bounds

    def unseen(self, copies: Numbers) -> Numbers:
        """How many of each card are in hidden places, of the deck's `copies`."""
        counts = copies.copy()
        subtract(counts, self.hand)
        subtract(counts, self.public.discard_pile)
        for kingdom in self.kingdoms:
            for stack in kingdom.stacks:
                for card in stack.cards:
                    if card is not None:
                        counts.raise_by(card.number, -1)
        return counts


def subtract(counts: Numbers, cards: list[Card]) -> None:
    for card in cards:
        counts.raise_by(card.number, -1)
