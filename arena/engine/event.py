"""An event of a game that is written in plain Python."""

import re
from dataclasses import dataclass

SEAT_NAMES = ("Seat 0", "Seat 1", "Seat 2", "Seat 3")


@dataclass(frozen=True)
class Event:
    kind: str
    seat: int
    """Whose deed it is."""
    text: str
    """A sentence, in which @0 stands for the name of seat 0, and so on."""

    def tell(self, names: tuple[str, ...] = SEAT_NAMES) -> str:
        return re.sub(r"@([0-3])", lambda found: names[int(found[1])], self.text)

    __str__ = tell
