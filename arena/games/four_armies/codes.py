"""Cards, moves and events as the small integers that the rules work with. A card is suit * 13 + rank."""

from typing import Final

from mypy_extensions import i64

HEARTS: Final = 0
SPADES: Final = 1
DIAMONDS: Final = 2
CLUBS: Final = 3
NO_SUIT: Final = 4
SUIT_NAMES: Final = ("hearts", "spades", "diamonds", "clubs")

JACK: Final = 10
QUEEN: Final = 11
KING: Final = 12
ARMY_SIZE: Final = 13

# The phases. Each has one kind of move, which is also an event.
DRAFT: Final = 0
ATTACK: Final = 1
DEFEND: Final = 2
HEAL: Final = 3
REVIVE: Final = 4
OVER: Final = 5
PHASE_NAMES: Final = ("draft", "attack", "defend", "heal", "revive", "over")

# The other events.
ROUND: Final = 5
ROLL: Final = 6
CLUBS_ROLL: Final = 7
DIAMONDS_ROLL: Final = 8
DAMAGE: Final = 9
DEATH: Final = 10
SPADES_ROLL: Final = 11


def suit_of(card: i64) -> i64:
    return card // ARMY_SIZE


def rank_of(card: i64) -> i64:
    return card % ARMY_SIZE


def value_of(card: i64) -> i64:
    return min(rank_of(card) + 1, 10)


def full_health(card: i64) -> i64:
    return value_of(card) + (1 if suit_of(card) == DIAMONDS else 0)


def move_code(phase: i64, card: i64, opponent: i64 = 0) -> i64:
    """In the draft, `card` is a suit."""
    return phase << 8 | opponent << 6 | card
