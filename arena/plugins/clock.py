"""The clock behind `Bot.time_left`. A process plays one move at a time, so it needs only one clock."""

import os
from time import monotonic, process_time
from typing import Final, final

from arena.plugins.limits import Limits

NO_BANK: Final = 1e18
CPU_READ_INTERVAL: Final = 0.0005
"""The CPU clock is slow to read, so a reading is reused for this long. That can only understate the time left."""
MAX_RESERVE: Final = 0.005
RESERVE_FRACTION: Final = 0.3

_now: Final = monotonic


def _cpu_seconds() -> float:
    used = os.times()
    return process_time() + used.children_user + used.children_system


@final
class MoveClock:
    def __init__(self) -> None:
        self._allowance = self._bank = self._began = self._read_at = self._used_before = 0.0
        self._is_refereed = False

    def begin(self, allowance: float, bank: float = NO_BANK) -> None:
        self._allowance, self._bank, self._is_refereed = allowance, bank, True
        self._began = _now()
        if self._began - self._read_at > CPU_READ_INTERVAL:
            self._used_before, self._read_at = _cpu_seconds(), self._began

    def left(self, limits: Limits) -> float:
        """Return the seconds left, minus a small reserve for sending the answer to the referee."""
        allowed = min(self._allowance, self._bank)
        left = min(self._allowance - (_cpu_seconds() - self._used_before), self._bank - (_now() - self._began))
        left = max(left - min(MAX_RESERVE, RESERVE_FRACTION * allowed), 0.0)
        # `choose` was called directly, so the move's start is unknown.
        if not left and not self._is_refereed:
            self.begin(limits.move_seconds)
            self._is_refereed = False
            return self.left(limits) if not allowed else 0.0
        return left


CLOCK: Final = MoveClock()
