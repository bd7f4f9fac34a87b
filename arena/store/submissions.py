"""The versions that entrants have submitted, and the status of each entrant's latest submission."""

from enum import StrEnum
from typing import Any, NamedTuple


class SubmissionState(StrEnum):
    PLAYING = "playing"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"
    DISQUALIFIED = "disqualified"
    WAITING = "waiting"
    """The machine failed before the submission could be checked, and no earlier version plays."""
    MISSING = "missing"
    """The entrant is on the roster, and has no upload."""


class Version(NamedTuple):
    """A submission that was accepted."""

    bot: str
    number: int
    night: int
    """The night on which it was accepted."""
    content: str
    """A hash of its files and its `choices`."""
    path: str
    """Relative to the league's archive. Empty for a bot that the organiser has installed beside arena."""
    choices: dict[str, Any]
    """Its `settings` and, for a package with several bots, the `bot` that plays. A folder has `main`, too."""

    @property
    def label(self) -> str:
        """The version as people write it, such as `heron@3`. This also names its folder in the archive."""
        return f"{self.bot}@{self.number}"


class SubmissionStatus(NamedTuple):
    """What happened to an entrant's latest submission. This is stored by position, so add new fields at the end."""

    bot: str
    version: int | None
    """The version that plays, or that played last."""
    state: SubmissionState
    reason: str = ""
    """Why the latest submission was rejected."""
    source: str = ""
    """The submission's file name or URL, as the organiser sees it."""
    rejected_hash: str = ""
    """Identifies a rejected submission, so that it is not checked again. Empty if a second try could pass."""
    is_listed: bool = False
    """Whether the entrant has ever been listed under `bots` in the tournament file."""
    machine_failed: bool = False
    """Whether `reason` is a failure of the organiser's machine, and not of the submission."""
    remark: str = ""
    """What its author should know even if it plays, such as which of two files was chosen."""


class RosterRow(NamedTuple):
    """One person in a course. Only `name` is public. This is stored by position, so add new fields at the end."""

    name: str
    """The entrant. The rows of a team share it."""
    id: str
    """What identifies the person in the name of an upload."""
    others: dict[str, str]
    """The roster's other columns, by heading."""


class UnmatchedUpload(NamedTuple):
    """An upload that the roster gives to no entrant. Only the organiser sees this. It is stored by position."""

    source: str
    reason: str

    @property
    def text(self) -> str:
        return f"{self.source} does not play. {self.reason}"
