"""The rule that keeps a broken bot from spending the night on its faults."""

from dataclasses import dataclass

BENCH_AFTER = 10
RULE = f"{BENCH_AFTER} or more faults, in at least half of its games"


@dataclass
class Conduct:
    """One bot's faults in one game of the league."""

    games: int = 0
    faults: int = 0
    last_kind: str = ""

    def add(self, fault_kind: str | None) -> None:
        self.games += 1
        if fault_kind:
            self.faults += 1
            self.last_kind = fault_kind

    @property
    def is_benched(self) -> bool:
        """Once true it stays so, since each further game is a fault."""
        return self.faults >= BENCH_AFTER and 2 * self.faults >= self.games
