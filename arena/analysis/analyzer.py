"""Asks a question of many stored games, in the workers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from arena.engine.evaluation import evaluation_of
from arena.engine.setup import Setup
from arena.errors import InputError
from arena.store.reader import Store
from arena.store.records import GameRecord
from arena.workers.appraisal import AnalysisJob
from arena.workers.pool import Pool

GAMES_A_JOB = 10
JOBS_A_WORKER = 8
"""At a time, so that memory stays flat."""


@dataclass(frozen=True)
class GameAnalyzer:
    store: Store
    pool: Pool | None = None
    """None to work in this process."""
    progress: Callable[[int, int], None] = lambda done, total: None

    def can_appraise(self, game: str) -> bool:
        """A league stays readable when its game's plugin has gone or changed."""
        try:
            return evaluation_of(self.store.setup(game).game) is not None
        except InputError:
            return False

    def answers(self, game: str, ids: Sequence[int], question: Callable[[Setup, GameRecord], Any]) -> Iterator[Any]:
        """In the order of the ids."""
        setup, done = self.store.setup(game), 0
        jobs = (
            AnalysisJob(setup, [self.store.game(number) for number in ids[start : start + GAMES_A_JOB]], question)
            for start in range(0, len(ids), GAMES_A_JOB)
        )
        while batch := list(islice(jobs, JOBS_A_WORKER * self.pool.size if self.pool else 1)):
            self.progress(done, len(ids))
            for answers in self.pool.run_all([*batch]) if self.pool else [job.run() for job in batch]:
                done += len(answers)
                yield from answers
