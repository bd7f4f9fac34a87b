"""All that is needed to start one entrant, on this machine or another."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Program:
    name: str
    """The entrant's name in the league."""
    bot: str = ""
    """For a plugin: the entry point's name; `target` is its value."""
    target: str = ""
    install: str = ""
    """For a plugin with an environment of its own: the requirement; `site` is the folder."""
    site: str = ""
    file: str = ""
    """For a loose file: its path. `source` is what runs, so an edit cannot reach a running league."""
    source: bytes = field(default=b"", repr=False)
    command: tuple[str, ...] = ()
    folder: str = ""
    """Where the command's relative paths start."""

    settings: dict[str, Any] = field(default_factory=dict)
    read: tuple[str, ...] = ()
    env: tuple[str, ...] = ()
    network: bool = False

    own_files: tuple[str, ...] = ()
    version: str = ""
    fingerprint: str = ""
    """A hash of the bot's code."""
