"""Applies a function to many stored games, in the workers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from arena.engine.evaluation import evaluation_of
from arena.engine.setup import Setup
from arena.errors import InputError
from arena.store.reader import Store
from arena.store.records import GameRecord
from arena.workers.pool import Pool
from arena.workers.units import AnalysisJob

GAMES_PER_JOB = 10
JOBS_PER_WORKER = 8
"""Jobs are created in batches of this many for each worker, which limits the memory used."""


@dataclass(frozen=True)
class GameAnalyzer:
    store: Store
    pool: Pool | None = None
    """If None, the work is done in this process."""
    progress: Callable[[int, int], None] = lambda done, total: None

    def has_evaluation(self, game: str) -> bool:
        """A game whose plugin is missing or has changed counts as having none, so the league stays readable."""
        try:
            return evaluation_of(self.store.setup(game).game) is not None
        except InputError:
            return False

    def analyze(self, game: str, ids: Sequence[int], function: Callable[[Setup, GameRecord], Any]) -> Iterator[Any]:
        """Yield the function's result for each game, in the order of the ids."""
        setup, done = self.store.setup(game), 0
        jobs = (
            AnalysisJob(setup, [self.store.game(number) for number in ids[start : start + GAMES_PER_JOB]], function)
            for start in range(0, len(ids), GAMES_PER_JOB)
        )
        while batch := list(islice(jobs, JOBS_PER_WORKER * self.pool.size if self.pool else 1)):
            self.progress(done, len(ids))
            for results in self.pool.run_all([*batch]) if self.pool else [job.run() for job in batch]:
                done += len(results)
                yield from results
