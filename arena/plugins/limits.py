"""What a bot may use."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Limits:
    move_seconds: float = 1.0
    """The time for each `choose`, and for `finish`: CPU time, plus sleep beyond a short allowance."""
    start_seconds: float = 20.0
    """The same for the import, and again for each `start`."""
    memory_mb: int = 1024
    game_seconds: float | None = None
    """A bank for all its moves in one game, waiting included."""

    def as_data(self) -> dict[str, float]:
        """Without those that are not set."""
        return {name: value for name, value in asdict(self).items() if value is not None}
