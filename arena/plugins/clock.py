"""The clock behind `Bot.time_left`. A process plays one move at a time, so there is one."""

import os
from time import monotonic, process_time
from typing import Final, final

from arena.plugins.limits import Limits

NO_BANK: Final = 1e18
READ_EVERY: Final = 0.0005
"""The CPU clock costs a good part of a quick move to read. An older reading only makes the time left seem less."""
MOST_HELD_BACK: Final = 0.005
SHARE_HELD_BACK: Final = 0.3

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
        if self._began - self._read_at > READ_EVERY:
            self._used_before, self._read_at = _cpu_seconds(), self._began

    def left(self, limits: Limits) -> float:
        """A little is held back, for the answer's way to the referee."""
        allowed = min(self._allowance, self._bank)
        left = min(self._allowance - (_cpu_seconds() - self._used_before), self._bank - (_now() - self._began))
        left = max(left - min(MOST_HELD_BACK, SHARE_HELD_BACK * allowed), 0.0)
        if not left and not self._is_refereed:  # Someone calls `choose` by hand, and no move has a known start.
            self.begin(limits.move_seconds)
            self._is_refereed = False
            return self.left(limits) if not allowed else 0.0
        return left


CLOCK: Final = MoveClock()
