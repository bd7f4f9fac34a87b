"""A live bar on a terminal, and a plain line now and then anywhere else."""

import sys
from collections import defaultdict
from datetime import datetime
from time import monotonic
from typing import Self

from rich.console import RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from arena.cli.terminal import err, say
from arena.league.progress import Observer
from arena.store.records import BotReport, UnitResult
from arena.wording import duration

REDRAW_SECONDS = 0.2
LONGEST_SILENCE = 60.0


class Ticker:
    """Shows a status on stderr, no more often than a reader wants it."""

    def __init__(self) -> None:
        self._live = Live(
            console=err, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )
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
            self._next = now + min(max(now - self._began, 2.0), LONGEST_SILENCE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()


class LeagueProgress(Observer):
    def __init__(self, ticker: Ticker) -> None:
        self._ticker = ticker
        self.began = monotonic()
        self.first: int | None = None
        """How many games there were when this run began."""
        self.reports: dict[str, BotReport] = defaultdict(BotReport)

    def say(self, message: str) -> None:
        say(message)

    def stored(self, game: str, rotations: list[UnitResult]) -> None:
        for unit in rotations:
            for bot, report in unit.reports.items():
                self.reports[bot].add(report)

    def progress(self, played: int, planned: int | None, seconds_left: float | None) -> None:
        if self.first is None:
            self.first, self.began = played, monotonic()
            if played and played != planned:
                say(f"Carrying on after {played:,} games.")
        if not self._ticker.is_due() or played == planned:
            return
        elapsed = monotonic() - self.began
        rate = (played - self.first) / elapsed if played > self.first else 0
        estimates = [(planned - played) / rate if planned and rate else None, seconds_left]
        left = min((estimate for estimate in estimates if estimate is not None), default=None)
        line = f"{played:,}{f'/{planned:,}' if planned else ''} games"
        line += f", {rate:,.{0 if rate >= 10 else 2}f} a second" if rate else ""
        line += f", {duration(max(left, 1))} left" if left is not None else ""
        bar = ProgressBar(1, played / planned if planned else elapsed / (elapsed + (left or 1)), width=24)
        picture = Table.grid(padding=(0, 1))
        picture.add_row(bar, line)
        self._ticker.show(picture, line)
