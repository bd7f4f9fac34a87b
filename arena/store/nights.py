"""A night is one budget of a league that goes on for a term."""

from typing import Any, NamedTuple


class Start(NamedTuple):
    """How much the league had when a night began. A league without nights starts from nothing."""

    block: int = 0
    stage: int = 0
    round: int = 0
    scheduled: int = 0
    """The highest id of a game."""
    played: int = 0


class Night(NamedTuple):
    number: int
    began: str
    """The local date and time."""
    start: Start
    playing: list[str]
    disqualified: list[str]
    """Both are versions, by their keys."""


class StoredSummary(NamedTuple):
    nights: int
    """How many it covers."""
    without: list[str]
    packed: bytes


class Excerpt(NamedTuple):
    """What a feedback folder stores in addition to its entrant's games, since it cannot compute it from them."""

    bot: str
    board: dict[str, Any]
    career: list[Any] | None
    """The leaderboard and the bot's career, both in their stored form."""
    seeds: dict[str, int]
    """The bot's own seeds, by the id of the game."""
