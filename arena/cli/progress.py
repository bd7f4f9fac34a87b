"""Shows progress: as a live bar on a terminal, and as an occasional line in a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from time import monotonic
from typing import Self

from rich.console import RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Table

from arena.analysis.analyzer import GameAnalyzer
from arena.cli.terminal import err, live_display, say
from arena.store.reader import Store
from arena.wording import duration
from arena.workers.pool import LocalPool

REDRAW_SECONDS = 0.2
MAX_SILENT_SECONDS = 60.0


class StatusLine:
    """Shows a status on stderr. Call `show` only when `is_due` returns True."""

    def __init__(self) -> None:
        self._live = live_display(err)
        self._began = monotonic()
        self._next = 0.0

    def is_due(self) -> bool:
        return monotonic() >= self._next

    def show(self, picture: RenderableType, line: str) -> None:
        now = monotonic()
        if err.is_interactive:
            self._live.start()
            self._live.update(picture, refresh=True)
            self._next = now + REDRAW_SECONDS
        else:
            say(line if sys.stderr.isatty() else f"{datetime.now():%Y-%m-%d %H:%M:%S} {line}")
            self._next = now + min(max(now - self._began, 2.0), MAX_SILENT_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._live.stop()


def games_progress(
    played: int, planned: int | None, rate: float, elapsed: float, seconds_left: float | None
) -> tuple[Table, str]:
    """Return a progress bar, and the same as a line of text. `rate` is in games per second."""
    estimates = [(planned - played) / rate if planned and rate else None, seconds_left]
    left = min((estimate for estimate in estimates if estimate is not None), default=None)
    line = f"{played:,}/{planned:,} games" if planned else f"{played:,} games"
    if rate:
        line += f", {rate:,.{0 if rate >= 10 else 2}f} a second"
    if left is not None:
        line += f", {duration(max(left, 1))} left"
    picture = Table.grid(padding=(0, 1))
    share = played / planned if planned else elapsed / (elapsed + (left or 1))
    picture.add_row(ProgressBar(1, share, width=24), line)
    return picture, line


@contextmanager
def analyzer_with_progress(store: Store, workers: int | None) -> Iterator[GameAnalyzer]:
    began = monotonic()

    def show_progress(done: int, total: int) -> None:
        nonlocal began
        if not done:
            began = monotonic()
        elif status.is_due():
            left = (monotonic() - began) * (total - done) / done
            status.show(line := f"Analysing {total:,} games: {done:,} done, {duration(left)} left", line)

    with LocalPool(workers) as pool, StatusLine() as status:
        yield GameAnalyzer(store, pool, show_progress)
