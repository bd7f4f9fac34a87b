"""The immutable values that a bot finds in the fields of a 4 Armies view."""

from dataclasses import dataclass
from functools import lru_cache

from arena.engine import history
from arena.engine.event import SEAT_NAMES, hash_of_fields
from arena.games.four_armies.cards import CARDS, Card, Suit
from arena.games.four_armies.events import KINDS


@dataclass(frozen=True)
class Army:
    suit: Suit | None
    health: tuple[int, ...]
    """The health of each card from the Ace to the King. Empty until the suit is chosen."""
    living: tuple[Card, ...]
    fought: tuple[Card, ...]
    hand_size: int
    king_alive: bool

    __hash__ = hash_of_fields


@dataclass(frozen=True)
class Battle:
    attacker: int
    defender: int
    card: Card | None
    """The attacking card, or None while it is face down."""


@dataclass(frozen=True)
class Deck:
    size: int
    used: tuple[Card, ...]
    known_cards: tuple[Card, ...]
    """The cards that were in the hand at the last reshuffle, which reveals them, and have not been played since."""


@dataclass(frozen=True)
class Event:
    kind: str
    seat: int
    card: Card | None
    opponent: int | None
    roll: int
    amount: int

    __hash__ = hash_of_fields

    def to_text(self, names: tuple[str, ...] = SEAT_NAMES) -> str:
        words = {"seat": names[self.seat], "opponent": names[self.opponent or 0], "card": self.card or "a card"}
        return KINDS.templates[self.kind].format_map(vars(self) | words)

    __str__ = to_text


@lru_cache(maxsize=8192)
def unpack_event(packed: int) -> Event:
    kind, seat, card, opponent, roll, amount = history.unpack(packed)
    return Event(KINDS.names[kind], seat, None if card is None else CARDS[card], opponent, roll, amount)
