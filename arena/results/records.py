"""What playing produces: the values that pass from a worker to the store."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple


class FaultKind(StrEnum):
    CRASH = "crash"
    TIMEOUT = "timeout"
    ILLEGAL_MOVE = "illegal-move"
    OUT_OF_MEMORY = "out-of-memory"
    NO_START = "no-start"


class Fault(NamedTuple):
    seat: int
    kind: str
    detail: str
    """The same in equal leagues."""
    output: str = ""
    """Where a bot was stuck and what it last printed. That depends on timing, so it is not exported."""

    @property
    def told(self) -> str:
        return f"{self.detail}\n{self.output}".strip()


class GameRecord(NamedTuple):
    deal: int
    seats: tuple[str, ...]
    ranks: tuple[int, ...]
    ending: str
    key: bytes
    """The deal's seed."""
    moves: bytes
    """The code of each decision, in two bytes, little-endian."""
    figures: dict[str, Any]
    faults: tuple[Fault, ...]


@dataclass
class BotReport:
    """What one bot used and printed."""

    decisions: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    start_seconds: float = 0.0
    peak_mb: float = 0.0
    log: str = ""


@dataclass
class UnitResult:
    games: list[GameRecord] = field(default_factory=list)
    reports: dict[str, BotReport] = field(default_factory=dict)


def ranks_with_faults(ranks: tuple[int, ...] | None, players: int, faulted: set[int]) -> tuple[int, ...]:
    """Seats that faulted share last place, and the others keep their order."""
    order = [players + 1 if seat in faulted else ranks[seat] if ranks else 1 for seat in range(players)]
    return tuple(1 + sum(other < own for other in order) for own in order)
