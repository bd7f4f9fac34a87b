"""The Reinforcements table as one seat sees it, with the hidden cards left out."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from arena.engine.numbers import IntList
from arena.engine.packed import new_uninitialised
from arena.games.reinforcements import fields
from arena.games.reinforcements.cards import CARDS, COLOURS, Card, Colour
from arena.games.reinforcements.table import TURNED_UP, GameTable, MutableStack

# A seen stack is packed into an integer key: these flags and the colour, then a field for each card, bottom first.
FACE_UP: Final = 1
SHOWS_COLOUR: Final = 2
IS_OWN: Final = 4
COLOUR_SHIFT: Final = 3
CARDS_SHIFT: Final = 5
# A card's field has its number plus 1 (or HIDDEN) in the low bits, and its mark plus 1 above. It is never 0.
MARK_SHIFT: Final = 5
FIELD_BITS: Final = 13
HIDDEN: Final = 31

MAX_CACHE_SIZE: Final = 8192


@final
class SeenStack:
    """An immutable stack as one seat sees it. Few stacks change between views, so instances are cached by key."""

    def __init__(self, key: i64) -> None:
        self.key = key
        self.face_up = key & FACE_UP != 0
        self.shows_colour = key & SHOWS_COLOUR != 0
        self.colour: Colour | None = COLOURS[key >> COLOUR_SHIFT & 3] if key & (SHOWS_COLOUR | IS_OWN) else None
        self.cards: list[Card | None] = []
        self.marks: list[int] = []
        rest = key >> CARDS_SHIFT
        while rest:
            self.cards.append(None if rest & HIDDEN == HIDDEN else CARDS[(rest & HIDDEN) - 1])
            self.marks.append((rest >> MARK_SHIFT & 255) - 1)
            rest >>= FIELD_BITS
        self.view_field, values = new_uninitialised(fields.Stack)
        values["colour"] = self.colour
        values["cards"] = tuple(self.cards)
        values["face_up"] = self.face_up
        values["turned_up"] = tuple(mark == TURNED_UP for mark in self.marks)


_CACHE: Final[dict[int, SeenStack]] = {}


def stack_from_key(key: int) -> SeenStack:
    stack = _CACHE.get(key)
    if stack is None:
        if len(_CACHE) == MAX_CACHE_SIZE:
            _CACHE.clear()
        stack = _CACHE[key] = SeenStack(key)
    return stack


def observe_stack(stack: MutableStack, is_own: bool) -> SeenStack:
    key: i64 = (FACE_UP if stack.face_up else 0) | (SHOWS_COLOUR if stack.shows_colour else 0)
    if is_own or stack.shows_colour:
        key |= (IS_OWN if is_own else 0) | stack.colour_number() << COLOUR_SHIFT
    start: i64 = CARDS_SHIFT
    for card, mark in zip(stack.cards, stack.marks):  # noqa: B905 - with `strict`, this would not compile to a loop
        shown: i64 = HIDDEN
        if is_own or mark == TURNED_UP:
            shown = card.number + 1
        key |= (i64(mark + 1) << MARK_SHIFT | shown) << start
        start += FIELD_BITS
    return stack_from_key(key)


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
        self,
        public: GameTable,
        hand: list[Card],
        kingdoms: list[SeenKingdom],
        pile_size: i64,
        bounds: IntList | None,
    ) -> None:
        self.public = public
        """The part of the table that everyone sees. It has no Kingdoms and no draw pile."""
        self.hand = hand
        self.kingdoms = kingdoms
        self.pile_size = pile_size
        self.pile_bounds = bounds

    def unseen(self, copies: IntList) -> IntList:
        """Return how many copies of each card this seat cannot see. `copies` has the counts of the full deck."""
        counts = copies.copy()
        subtract(counts, self.hand)
        subtract(counts, self.public.discard_pile)
        for kingdom in self.kingdoms:
            for stack in kingdom.stacks:
                for card in stack.cards:
                    if card is not None:
                        counts.increment(card.number, -1)
        return counts


def subtract(counts: IntList, cards: list[Card]) -> None:
    for card in cards:
        counts.increment(card.number, -1)
