"""What entrants have handed in, and what became of it."""

from typing import Any, NamedTuple

PLAYING, REJECTED, WITHDRAWN, DISQUALIFIED = "playing", "rejected", "withdrawn", "disqualified"
WAITING = "waiting"
"""The machine failed before the submission could be checked, and no earlier version plays."""


def key(bot: str, number: int) -> str:
    """In a league that has nights, each version is stored and rated as a bot of this name."""
    return f"{bot}@{number}"


def split(key: str) -> tuple[str, int]:
    bot, _, number = key.rpartition("@")
    return bot, int(number)


class Version(NamedTuple):
    """A submission that was accepted."""

    bot: str
    number: int
    night: int
    """Its first; 0 in a league without nights."""
    content: str
    """A hash of what it is made of."""
    path: str
    """From the archive. Empty for a bot that plays where the organiser has installed it."""
    choices: dict[str, Any]
    """Its `settings`, and which `bot` of a package it is."""

    @property
    def key(self) -> str:
        return key(self.bot, self.number)

    @property
    def stored_as(self) -> str:
        """The name that its games have."""
        return self.key if self.night else self.bot


class SubmissionStatus(NamedTuple):
    """Where an entrant stands."""

    bot: str
    version: int | None
    """The one that plays, or that last did."""
    state: str
    reason: str = ""
    """Why its latest submission was turned down."""
    source: str = ""
    """What the organiser knows that submission as."""
    refused: str = ""
    """A hash of that submission and its grants, unless another try could end otherwise."""
    is_listed: bool = False
    """Whether it has ever been among the organiser's `bots`."""
    machine_failed: bool = False
    """Whether `reason` is a failure of the organiser's machine, and not of the submission."""
