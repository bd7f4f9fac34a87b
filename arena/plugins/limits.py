"""What a bot may use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    move_seconds: float = 1.0
    """CPU time for each `choose`, and for `finish`."""
    start_seconds: float = 20.0
    """CPU time for the import, and again for each `start`."""
    memory_mb: int = 1024
