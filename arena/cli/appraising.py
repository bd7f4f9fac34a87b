"""Workers that go through stored games, with their progress shown."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from arena.analysis.analyzer import GameAnalyzer
from arena.cli.progress import Ticker
from arena.store.reader import Store
from arena.wording import duration
from arena.workers.pool import LocalPool


@contextmanager
def appraising(store: Store, workers: int | None) -> Iterator[GameAnalyzer]:
    began = monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal began
        if not done:
            began = monotonic()
        elif ticker.is_due():
            left = (monotonic() - began) * (total - done) / done
            ticker.show(line := f"Going through {total:,} games: {done:,} done, {duration(left)} left", line)

    with LocalPool(workers) as pool, Ticker() as ticker:
        yield GameAnalyzer(store, pool, progress)
