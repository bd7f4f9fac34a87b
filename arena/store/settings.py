"""What a league's games were played under."""

from dataclasses import dataclass
from typing import Any

GUESSABLE = 2**48


@dataclass(frozen=True)
class LeagueSettings:
    format: str
    players: int
    deals: int
    seed: int
    limits: dict[str, Any]
    games: dict[str, dict[str, Any]]
    """Each one's `rules_version` and `options`."""
    format_keys: dict[str, Any]
    confinement: str | None = None
    """None in results format 1, which kept it only in the resolved tournament file."""

    @property
    def has_a_guessable_seed(self) -> bool:
        """Whether one who has seen a deal could find the seed by trying them all."""
        return self.seed < GUESSABLE
