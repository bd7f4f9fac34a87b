"""The option `deck`: how many copies of each face a colour has."""

from collections.abc import Mapping

from arena import spelling, validation
from arena.engine.counts import Counts
from arena.errors import InputError

# The description has no deck list, so this one is ours. Stored leagues rest on it: correct it through the option.
USUAL = Counts({"1": 4, "2": 4, "3": 4, "4": 3, "5": 3, "6": 2, "7": 2, "assassin": 1, "mage": 1, "peasants": 2})
MOST_COPIES = 8
FEWEST_CARDS = 12


def read(value: object) -> Counts:
    """A face that is left out keeps its usual copies."""
    if not isinstance(value, Mapping):
        raise InputError(f"deck is {spelling.quote(value)}. Give each face's copies: deck = {{ 7 = 3, mage = 0 }}.")
    with validation.at("deck"):
        given = validation.Keys(
            validation.keyed({str(face): copies for face, copies in value.items()}, USUAL, what="face")
        )
        deck = Counts({face: given.whole(face, 0, MOST_COPIES, default=usual) for face, usual in USUAL.items()})
        if (size := sum(deck.values())) < FEWEST_CARDS:
            raise InputError(
                f"{size} cards a colour are too few for a table. Add copies, up to at least {FEWEST_CARDS}."
            )
    return deck
