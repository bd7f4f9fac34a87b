"""Measures and limits elapsed time. Time during which this process is suspended does not count."""

import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress

POLL_SECONDS = 0.25
LONGEST_WAIT = 1.0
"""The most idle time between two readings that counts. The rest of a longer gap was a suspension."""
MOST_SLOWDOWN = 5  # A command could keep the cores busy itself, to get more time.

_cancelled = threading.Event()


class Stopwatch:
    """Read it about every POLL_SECONDS while the process waits. It needs no reading while the process computes."""

    def __init__(self, seconds: float = 0.0) -> None:
        self._seconds = seconds
        self._wall, self._cpu = time.monotonic(), time.process_time()

    def read(self) -> float:
        wall, cpu = time.monotonic(), time.process_time()
        self._seconds += min(wall - self._wall, cpu - self._cpu + LONGEST_WAIT)
        self._wall, self._cpu = wall, cpu
        return self._seconds


class Budget:
    """The time that several commands may take together."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self._used = seconds, 0.0

    def communicate(
        self, process: "subprocess.Popen[bytes]", queued: Callable[[], float] = float
    ) -> tuple[bytes, bytes] | None:
        """Like `Popen.communicate`. Return None if the budget runs out. The caller must then kill the process.

        `queued` returns how long the command has waited for a core since the last call. That does not count.
        """
        stopwatch, before = Stopwatch(), 0.0
        while self._used < self.seconds:
            if _cancelled.is_set():
                raise CancelledError
            try:
                with suppress(subprocess.TimeoutExpired):
                    return process.communicate(timeout=min(POLL_SECONDS, self.seconds))
            finally:
                elapsed = stopwatch.read() - before
                before += elapsed
                self._used += max(elapsed - queued(), elapsed / MOST_SLOWDOWN)
        return None


@contextmanager
def threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """Leaving the block, as on Ctrl-C, ends every command that a thread is still waiting for with a Budget."""
    executor = ThreadPoolExecutor(count)
    try:
        yield executor
    except BaseException:
        _cancelled.set()
        raise
    finally:
        executor.shutdown(cancel_futures=True)
        _cancelled.clear()
