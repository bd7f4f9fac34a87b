"""The rules that keep a broken bot from spending the night on its faults."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena.store.records import BotReport, FaultKind, GameRecord

BENCH_AFTER, TIMEOUTS_FROM_THE_START = 10, 3
OFTEN = f"{BENCH_AFTER} or more faults, in at least half of its games"
ALWAYS_LATE = f"a timeout in each of its first {TIMEOUTS_FROM_THE_START} games"
NEVER_MOVED = f"{TIMEOUTS_FROM_THE_START} timeouts, with no move made"
HANGS_IN_A_SEATING, HANGS_IN_A_LEAGUE = 2, 4


class Benching(NamedTuple):
    """The fault with which a benched bot forfeits."""

    kind: str
    detail: str


@dataclass
class Conduct:
    """One bot's faults in some run of games."""

    games: int = 0
    faults: int = 0
    timeouts: int = 0
    last_kind: str = ""

    def add_fault(self, kind: str) -> None:
        self.faults += 1
        self.timeouts += kind == FaultKind.TIMEOUT
        self.last_kind = kind

    @property
    def benching(self) -> Benching | None:
        """Once there is one it stays, since each further game is a fault of the same kind."""
        if self.timeouts == self.games >= TIMEOUTS_FROM_THE_START:
            return Benching(self.last_kind, f"benched after {ALWAYS_LATE}")
        if self.faults >= BENCH_AFTER and 2 * self.faults >= self.games:
            return Benching(self.last_kind, f"benched after {OFTEN}")
        return None


class TableConduct:
    """The faults of the bots at one table: in a seating, which a worker counts, or in the whole league."""

    def __init__(self) -> None:
        self.games = 0
        self.by_bot: dict[str, Conduct] = defaultdict(Conduct)
        """Only those that have faulted."""

    def add(self, record: GameRecord) -> None:
        self.games += 1
        for seat, kind in record.fault_kinds.items():
            self.by_bot[record.seats[seat]].add_fault(kind)

    def benching(self, bot: str) -> Benching | None:
        return replace(self.by_bot[bot], games=self.games).benching if bot in self.by_bot else None


def keeps_hanging(report: BotReport, least: int) -> bool:
    """Whether to stop calling `finish`."""
    return report.hangs >= max(least, report.finishes)
