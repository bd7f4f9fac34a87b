"""Reads the Reinforcements option `deck`, which sets the number of copies of each face in each colour."""

from collections.abc import Mapping

from arena import spelling, validation
from arena.engine.counts import Counts
from arena.errors import InputError

# The published rules have no deck list, so this one is our own. Stored leagues depend on it, so do not edit it.
# Use the option to play with a different deck.
DEFAULT_DECK = Counts(
    {"1": 4, "2": 4, "3": 4, "4": 3, "5": 3, "6": 2, "7": 2, "assassin": 1, "mage": 1, "peasants": 2}
)
MAX_COPIES = 8
MIN_CARDS = 12


def read(value: object) -> Counts:
    """Validate the option's value, and return the full deck list. A face that is not listed keeps its default."""
    if not isinstance(value, Mapping):
        raise InputError(f"deck is {spelling.quote(value)}. Give each face's copies: deck = {{ 7 = 3, mage = 0 }}.")
    with validation.at("deck"):
        by_face = {str(face): copies for face, copies in value.items()}
        keys = validation.Keys(validation.table_with_keys(by_face, DEFAULT_DECK, what="face"))
        deck = Counts(
            {face: keys.whole(face, 0, MAX_COPIES, default=count) for face, count in DEFAULT_DECK.items()}
        )
        if (size := sum(deck.values())) < MIN_CARDS:
            raise InputError(f"expected at least {MIN_CARDS} cards per colour, but got {size}. Add copies.")
    return deck
