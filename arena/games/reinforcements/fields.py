"""The immutable values that a bot finds in the fields of a Reinforcements view."""

from dataclasses import dataclass
from functools import cache, lru_cache

from arena.engine import history
from arena.engine.event import SEAT_NAMES, hash_of_fields
from arena.games.reinforcements.cards import CARDS, TOTEMS, Card, Colour, Totem
from arena.games.reinforcements.events import KINDS, SUMMON


@dataclass(frozen=True)
class Stack:
    colour: Colour | None
    cards: tuple[Card | None, ...]
    """The cards from the Foundation (bottom) to the lead card (top), with None for a hidden card."""
    face_up: bool
    turned_up: tuple[bool, ...]
    """For each card, whether everyone has seen it."""

    __hash__ = hash_of_fields


@dataclass(frozen=True)
class Kingdom:
    stacks: tuple[Stack, ...]
    hand_size: int
    known_cards: tuple[Card, ...]
    """The cards that everyone saw enter the hand, and has not seen since. Each is in the hand or face down."""
    totems: tuple[Totem, ...]
    shielded: bool
    is_out: bool


@dataclass(frozen=True)
class Actions:
    """The actions that remain in this turn."""

    main: bool
    barrage: int
    fortify: int
    adapt: int
    discarding: bool
    doubled: bool


@dataclass(frozen=True)
class Event:
    kind: str
    seat: int
    card: Card | None
    opponent: int | None
    stack: int | None
    amount: int
    totem: Totem | None

    __hash__ = hash_of_fields

    def to_text(self, names: tuple[str, ...] = SEAT_NAMES) -> str:
        words = {"seat": names[self.seat], "opponent": names[self.opponent or 0], "card": self.card or "a card"}
        return KINDS.templates[self.kind].format_map(vars(self) | words)

    __str__ = to_text


actions_of = cache(Actions)
"""A cached constructor of Actions, which has few distinct values."""


@lru_cache(maxsize=8192)
def unpack_event(packed: int) -> Event:
    kind, seat, card, opponent, stack_from_one, amount = history.unpack(packed)
    return Event(
        kind=KINDS.names[kind],
        seat=seat,
        card=None if card is None else CARDS[card],
        opponent=opponent,
        stack=stack_from_one - 1 if stack_from_one else None,
        amount=0 if kind == SUMMON else amount,
        totem=TOTEMS[amount] if kind == SUMMON else None,
    )
