"""The rules for benching a bot, so that a broken bot does not waste the league's time."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena.store.records import BotReport, FaultKind, GameRecord

BENCH_AFTER, MAX_INITIAL_TIMEOUTS = 10, 3
FREQUENT_FAULTS = f"{BENCH_AFTER} or more faults, in at least half of its games"
EARLY_TIMEOUTS = f"a timeout in each of its first {MAX_INITIAL_TIMEOUTS} games"
NEVER_MOVED = f"{MAX_INITIAL_TIMEOUTS} timeouts, with no move made"
MAX_HANGS_PER_SEATING, MAX_HANGS_PER_LEAGUE = 2, 4


class BenchReason(NamedTuple):
    """The fault with which a benched bot forfeits."""

    kind: str
    detail: str


@dataclass
class FaultCounts:
    games: int = 0
    faults: int = 0
    timeouts: int = 0
    last_kind: str = ""

    def add_fault(self, kind: str) -> None:
        self.faults += 1
        self.timeouts += kind == FaultKind.TIMEOUT
        self.last_kind = kind

    @property
    def bench_reason(self) -> BenchReason | None:
        """The reason to bench the bot, if any. It is permanent, because every later game is a forfeit."""
        if self.timeouts == self.games >= MAX_INITIAL_TIMEOUTS:
            return BenchReason(self.last_kind, f"benched after {EARLY_TIMEOUTS}")
        if self.faults >= BENCH_AFTER and 2 * self.faults >= self.games:
            return BenchReason(self.last_kind, f"benched after {FREQUENT_FAULTS}")
        return None


class TableFaults:
    """Counts the faults of the bots at one table, during one seating or over the whole league."""

    def __init__(self) -> None:
        self.games = 0
        self.by_bot: dict[str, FaultCounts] = defaultdict(FaultCounts)
        """A bot has an entry only once it has faulted."""

    def add(self, record: GameRecord) -> None:
        self.games += 1
        for seat, kind in record.fault_kinds.items():
            self.by_bot[record.seats[seat]].add_fault(kind)

    def bench_reason(self, bot: str) -> BenchReason | None:
        return replace(self.by_bot[bot], games=self.games).bench_reason if bot in self.by_bot else None


def keeps_hanging(report: BotReport, min_hangs: int) -> bool:
    """Return whether the bot's `finish` hangs so often that it should no longer be called."""
    return report.hangs >= max(min_hangs, report.finishes)
