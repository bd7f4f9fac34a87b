"""Cards, moves and events as the small integers that the rules work with. A card is colour * 10 + face."""

from typing import Final

from mypy_extensions import i64

# The deck list of each colour: face, copies, power. The published rules leave it out, so it is ours.
DECK_LIST: Final = [
    ("1", 4, 1),
    ("2", 4, 2),
    ("3", 4, 3),
    ("4", 3, 4),
    ("5", 3, 5),
    ("6", 2, 6),
    ("7", 2, 7),
    ("assassin", 1, 1),
    ("mage", 1, 4),
    ("peasants", 2, 2),  # Plus one for each Peasants card in the discard pile.
]
ASSASSIN: Final = 7
MAGE: Final = 8
PEASANTS: Final = 9
FACES: Final = 10
KINDS_OF_CARD: Final = 30
COPIES: Final = [DECK_LIST[card % FACES][1] for card in range(KINDS_OF_CARD)]
POWERS: Final = [DECK_LIST[card % FACES][2] for card in range(KINDS_OF_CARD)]
DECK: Final = [card for card in range(KINDS_OF_CARD) for _ in range(COPIES[card])]

# The colours, which are also the first three Totems.
RED: Final = 0
BLUE: Final = 1
GREEN: Final = 2
UNION: Final = 3
NO_COLOUR: Final = 3

HAND_SIZE: Final = 5
FOUNDATIONS: Final = 3
MOST_STACKS: Final = 5
FULL_STACK: Final = 3

SETTING_UP: Final = 0
PLAYING: Final = 1
OVER: Final = 2
PHASE_NAMES: Final = ("set-up", "turn", "over")

# The kinds of move. Each is also an event.
FOUND: Final = 0
ATTACK: Final = 1
DEFEND: Final = 2
DISCARD: Final = 3
ADAPT: Final = 4
REORDER: Final = 5
USE_TOTEM: Final = 6  # Plus the Totem.
END_TURN: Final = 10

# The other events.
TURN: Final = 11
DRAW: Final = 12
RESHUFFLE: Final = 13
MEET: Final = 14
TIE: Final = 15
FLIP: Final = 16
DESTROY: Final = 17
HOLD: Final = 18
FACE_UP: Final = 19
SUMMON: Final = 20
OUT: Final = 21
TAKE: Final = 22
SHOW: Final = 23
MAGE_ATTACK: Final = 24


def colour_of(card: i64) -> i64:
    return card // FACES


def face_of(card: i64) -> i64:
    return card % FACES


def power_of(card: i64, discard_pile: list[int]) -> i64:
    power = POWERS[card]
    if face_of(card) == PEASANTS:
        for discarded in discard_pile:
            power += 1 if face_of(discarded) == PEASANTS else 0
    return power


def move_code(kind: i64, card: i64 = 0, opponent: i64 = 0, stack: i64 = 0, position: i64 = 0) -> i64:
    """In a Reorder, `opponent` is the second position."""
    return kind << 12 | card << 7 | opponent << 5 | stack << 2 | position
