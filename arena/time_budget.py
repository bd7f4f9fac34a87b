"""Measures and limits elapsed time. Time during which this process is suspended does not count."""

import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress

POLL_SECONDS = 0.25
MAX_IDLE_GAP = 1.0
"""The longest idle time between two readings that counts. The rest of a longer gap is taken to be a suspension."""
MAX_SLOWDOWN = 5  # Caps the credit for a busy machine, because a command could keep the cores busy itself.

_cancelled = threading.Event()


class Stopwatch:
    """Measures elapsed time. While the process is idle, call `read` about every POLL_SECONDS."""

    def __init__(self, seconds: float = 0.0) -> None:
        self._seconds = seconds
        self._wall, self._cpu = time.monotonic(), time.process_time()

    def read(self) -> float:
        wall, cpu = time.monotonic(), time.process_time()
        self._seconds += min(wall - self._wall, cpu - self._cpu + MAX_IDLE_GAP)
        self._wall, self._cpu = wall, cpu
        return self._seconds


class TimeBudget:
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
                self._used += max(elapsed - queued(), elapsed / MAX_SLOWDOWN)
        return None


@contextmanager
def cancellable_threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """Yield a thread pool. An exception, such as Ctrl-C, cancels every `TimeBudget.communicate` in its threads."""
    executor = ThreadPoolExecutor(count)
    try:
        yield executor
    except BaseException:
        _cancelled.set()
        raise
    finally:
        executor.shutdown(cancel_futures=True)
        _cancelled.clear()
