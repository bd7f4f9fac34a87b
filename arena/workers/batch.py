"""Plays games outside a league, and stores nothing. `check`, `tune` and `balance` all play through this."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant
from arena.referee.sandbox_config import SandboxConfig
from arena.store.records import UnitResult
from arena.workers.pool import Pool
from arena.workers.units import LoadJob, LoadResult, TimeLimit, Unit

Blocks = list[list[UnitResult]]
"""The results of a batch: for each block of deals, one result for each rotation."""


@dataclass(frozen=True, kw_only=True)
class Batch:
    """Some deals at one table. Equal seeds give equal deals, whichever bots play."""

    setup: Setup
    entrants: tuple[Entrant, ...]
    sandbox: SandboxConfig
    seed: bytes
    deals: int
    block_size: int | None = None
    """How many deals one set of processes plays. The default is all of them."""
    rotations: range | None = None
    """The default is every rotation."""
    time_limit: TimeLimit | None = None
    measures_luck: bool = False

    def units(self) -> list[list[Unit]]:
        """Return the work for each block: one unit for each rotation."""
        deals, size = range(1, self.deals + 1), self.block_size or self.deals
        rotations = range(self.setup.players) if self.rotations is None else self.rotations
        return [
            [self._unit(deals[start : start + size], rotation) for rotation in rotations]
            for start in range(0, self.deals, size)
        ]

    def _unit(self, deals: range, rotation: int) -> Unit:
        return Unit(
            setup=self.setup,
            entrants=self.entrants,
            seed=self.seed,
            deals=deals,
            rotation=rotation,
            sandbox=self.sandbox,
            time_limit=self.time_limit,
            measures_luck=self.measures_luck,
        )


def play_batches(pool: Pool, batches: Sequence[Batch]) -> list[Blocks]:
    """Play all the batches in parallel, and return their results in the same order."""
    plans = [batch.units() for batch in batches]
    results = iter(pool.run_all([unit for plan in plans for block in plan for unit in block]))
    return [[[next(results) for _ in block] for block in plan] for plan in plans]


def load_bots(pool: Pool, entrants: Sequence[Entrant], sandbox: SandboxConfig) -> list[LoadResult]:
    """Start each bot once, to find out whether it loads and which games it plays."""
    return pool.run_all([LoadJob((entrant,), sandbox) for entrant in entrants])
