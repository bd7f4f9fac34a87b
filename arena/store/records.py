"""The results of play, which pass from a worker to the store, and from there to readers.

Timing, Fault, Note and BotReport are stored by position, so add new fields at the end.
"""

import struct
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

MAX_LOG_LENGTH = 32_000
LAST_OUTPUT = "Its last output:"


class FaultKind(StrEnum):
    CRASH = "crash"
    TIMEOUT = "timeout"
    ILLEGAL_MOVE = "illegal-move"
    OUT_OF_MEMORY = "out-of-memory"
    NO_START = "no-start"


class FaultCause(StrEnum):
    """What the referee knows about a fault, beyond its kind. Any fault before the first move is a no-start."""

    UNKNOWN = ""
    MEMORY = "memory"
    SILENT_EXIT = "silent-exit"
    """The process exited with an error status, and printed nothing."""


class Timing(NamedTuple):
    """The evidence for a timeout, in seconds."""

    limit: float
    used: float
    earlier_moves: tuple[float, ...]
    """The bot's latest moves in that game, oldest first."""

    @property
    def description(self) -> str:
        used = f"It had used {self.used:.3g} s of {self.limit:g} s."
        if not (moves := self.earlier_moves):
            return used
        latest = ", ".join(f"{seconds:.3f}" for seconds in moves[-5:])
        return f"{used} Its latest moves took {latest} s, and the slowest before this {max(moves):.3f} s."


class Fault(NamedTuple):
    seat: int
    kind: str
    detail: str
    """What went wrong. The same league gives the same text every time."""
    output: str = ""
    """Where a bot was stuck and what it last printed. That depends on timing, so it is not exported."""
    decision: int | None = None
    """The number of decisions that were made before the fault, if it is known."""
    timing: Timing | None = None
    """Set for a timeout. It is not exported."""
    cause: str = FaultCause.UNKNOWN

    @property
    def ran_out_of_time(self) -> bool:
        """A timeout in `start` has the kind no-start, so only its timing shows this."""
        return self.timing is not None or self.kind == FaultKind.TIMEOUT

    @property
    def description(self) -> str:
        output = self.output and f"{LAST_OUTPUT}\n{self.output}"
        return "\n".join(filter(None, [self.detail, self.timing and self.timing.description, output]))


BEFORE_THE_GAME = -1


class Note(NamedTuple):
    """What a bot noted or printed. It belongs to its author and the organiser, and is not exported."""

    text: str
    values: dict[str, float | str]
    is_printed: bool
    seat: int = 0
    decision: int = 0
    """BEFORE_THE_GAME in `start`, and the number of decisions in `finish`."""


class GameRecord(NamedTuple):
    """One played game. The referee creates it, and the store keeps it."""

    game: str
    deal: int
    seats: tuple[str, ...]
    ranks: tuple[int, ...]
    ending: str
    seed: bytes
    """The seed of the deal."""
    moves: bytes
    """The code of each decision, in two bytes, little-endian."""
    figures: dict[str, Any]
    faults: tuple[Fault, ...]
    id: int = 0
    """Its place in the league's schedule, from 1. The store fills this in, and the round."""
    round: int = 0
    notes: tuple[Note, ...] = ()

    @property
    def decisions(self) -> int:
        return len(self.moves) // 2

    @property
    def codes(self) -> tuple[int, ...]:
        return struct.unpack(f"<{self.decisions}H", self.moves)

    @property
    def deal_id(self) -> int:
        return int(deal_id(self.id, len(self.seats)))

    @property
    def fault_kinds(self) -> dict[int, str]:
        """The kind of each fault, by seat."""
        return {fault.seat: fault.kind for fault in self.faults}

    @property
    def winners(self) -> list[int]:
        """The seats that have or share first place."""
        return [seat for seat, rank in enumerate(self.ranks) if rank == 1 and seat not in self.fault_kinds]

    def as_seen_by(self, bots: Collection[str]) -> "GameRecord":
        """Return a copy without the other bots' notes and output, and with only the kinds of their faults."""
        if not (self.faults or self.notes):
            return self
        faults = tuple(
            fault if self.seats[fault.seat] in bots else fault._replace(detail="", output="")
            for fault in self.faults
        )
        notes = tuple(note for note in self.notes if self.seats[note.seat] in bots)
        return self._replace(faults=faults, notes=notes)


def game_id(first: Any, stride: Any, index: Any, players: int) -> Any:
    """Return the id of a block's game from its index in the block. The arguments may be arrays.

    A deal's rotations have neighbouring ids, and `stride` is the distance between the block's deals.
    """
    deal, rotation = divmod(index, players)
    return first + deal * stride + rotation


def block_game_ids(first: int, stride: int, games: int, players: int) -> list[int]:
    return [game_id(first, stride, index, players) for index in range(games)]


def deal_id(game: Any, players: int) -> Any:
    """Return a number that only the rotations of one deal share, from a game id or an array of them."""
    return (game - 1) // players


@dataclass
class BotReport:
    """The time and memory that one bot used, and what it printed."""

    decisions: int = 0
    seconds: float = 0.0
    """The CPU time of its decisions."""
    slowest: float = 0.0
    start_seconds: float = 0.0
    peak_mb: float = 0.0
    log: str = ""
    waited: float = 0.0
    """How long it slept or was blocked in its decisions."""
    total_seconds: float = 0.0
    """All of its CPU time, including `start`, `finish` and faults."""
    total_waited: float = 0.0
    finishes: int = 0
    """Calls of `finish` that returned."""
    hangs: int = 0
    """Calls of `finish` that ran out of time."""
    restarts: int = 0
    """How often its process was replaced without a fault, as after a kill or a lost worker."""

    @property
    def held(self) -> float:
        """How long the bot occupied a worker, in seconds."""
        return self.total_seconds + self.total_waited

    def add(self, later: "BotReport") -> None:
        self.decisions += later.decisions
        self.seconds += later.seconds
        self.waited += later.waited
        self.total_seconds += later.total_seconds
        self.total_waited += later.total_waited
        self.finishes += later.finishes
        self.hangs += later.hangs
        self.restarts += later.restarts
        self.slowest = max(self.slowest, later.slowest)
        self.start_seconds = max(self.start_seconds, later.start_seconds)
        self.peak_mb = max(self.peak_mb, later.peak_mb)
        self.log = (self.log + later.log.replace("\0", ""))[-MAX_LOG_LENGTH:]


class MeasuredLuck(NamedTuple):
    """One game's luck, before its styles are blended."""

    evaluation: str
    """The version of the evaluation."""
    by_pair: Any
    """The result of `measure_pair_luck`."""


@dataclass
class UnitResult:
    """The result of one rotation of a block of deals."""

    games: list[GameRecord] = field(default_factory=list)
    reports: dict[str, BotReport] = field(default_factory=dict)
    obstacles: dict[str, str] = field(default_factory=dict)
    """For each bot that had to be imported again for this unit, the reason."""
    finish_faults: dict[str, str] = field(default_factory=dict)
    """For each bot that had a fault in `finish`, the latest one. Such a fault changes no result."""
    lucks: list[MeasuredLuck] = field(default_factory=list)
    """The luck of each game, if it was measured."""
    play_seconds: float = 0.0
    luck_seconds: float = 0.0


def ranks_with_faults(ranks: tuple[int, ...] | None, players: int, faulted: set[int]) -> tuple[int, ...]:
    """Seats that faulted share last place, and the others keep their order."""
    order = [players + 1 if seat in faulted else ranks[seat] if ranks else 1 for seat in range(players)]
    return tuple(1 + sum(other < place for other in order) for place in order)


def in_schedule_order(rotations: Sequence[UnitResult]) -> list[GameRecord]:
    """Return a block's games in order: each deal in every rotation, then the next deal."""
    return [record for deal in zip(*(unit.games for unit in rotations), strict=True) for record in deal]


def lucks_in_schedule_order(rotations: Sequence[UnitResult]) -> list[MeasuredLuck]:
    """Return the luck of each game of `in_schedule_order`, or nothing if it was not measured."""
    return [luck for deal in zip(*(unit.lucks for unit in rotations), strict=True) for luck in deal]
