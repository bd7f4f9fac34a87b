"""The time and memory limits of a bot."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Limits:
    move_seconds: float = 1.0
    """The time for each `choose`, and for `finish`: CPU time, plus sleep beyond a short allowance."""
    start_seconds: float = 20.0
    """The time for the bot's import, and again for each `start`."""
    memory_mb: int = 1024
    game_seconds: float | None = None
    """The time bank: the total for all the bot's moves in one game, waiting included."""

    def to_dict(self) -> dict[str, float]:
        return {name: value for name, value in asdict(self).items() if value is not None}
