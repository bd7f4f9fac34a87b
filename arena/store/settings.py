"""What a league's games were played under."""

from dataclasses import asdict, dataclass, fields
from typing import Any

GUESSABLE = 2**48


@dataclass(frozen=True)
class Settings:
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

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Settings":
        """Results format 1 has the keys of the league's format among the others."""
        names = {field.name for field in fields(cls)}
        others = {key: value for key, value in stored.items() if key not in names and value is not None}
        known: dict[str, Any] = {"format_keys": others, **{key: stored[key] for key in names & stored.keys()}}
        return cls(**known)
