"""A game-independent account of what happened: sentences, and a scene for the middle of a replay's table.

In every text, @0 stands for the name of seat 0, and so on.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from arena.engine.board import Tile

SEAT_PLACEHOLDERS = ("@0", "@1", "@2", "@3")


class Emphasis(StrEnum):
    NONE = ""
    CHAPTER = "chapter"
    """The start of a round or a turn."""
    HIGHLIGHT = "highlight"


class Sentence(NamedTuple):
    text: str
    emphasis: Emphasis = Emphasis.NONE


class SceneCard(NamedTuple):
    tile: Tile
    mark: str = ""
    """A short label on the card, such as the damage that it took."""
    is_destroyed: bool = False


class Side(NamedTuple):
    """One seat's part in a scene."""

    seat: int
    cards: tuple[SceneCard, ...] = ()
    die: int = 0
    """The number that it rolled, or 0 if it did not roll."""
    note: str = ""
    places: tuple[tuple[int, ...], ...] = ()
    """The places on its board to point out. Each is the index of a row, and optionally of a card in that row."""


class Scene(NamedTuple):
    """One action. In an attack, the first side attacks the second."""

    title: str
    sides: tuple[Side, ...]
    outcome: str = ""
    shout: str = ""


class Narration(NamedTuple):
    """Every seat must get the same number of sentences for the same events."""

    sentences: list[Sentence]
    scene: Scene | None = None


def narrate_in_groups(
    events: Sequence[Any], follow_ups: Collection[str], narrate_group: Callable[[Sequence[Any]], Narration]
) -> Narration:
    """Narrate each event together with the events of a `follow_ups` kind after it. The first scene is kept."""
    parts = list(map(narrate_group, _groups(events, follow_ups)))
    scenes = (part.scene for part in parts if part.scene)
    return Narration([sentence for part in parts for sentence in part.sentences], next(scenes, None))


def _groups(events: Sequence[Any], follow_ups: Collection[str]) -> Iterator[Sequence[Any]]:
    start = 0
    for end in range(1, len(events) + 1):
        if end == len(events) or events[end].kind not in follow_ups:
            yield events[start:end]
            start = end
