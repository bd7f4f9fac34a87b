"""Hands a stage's units to the pool, and gives the results back in schedule order.

In order, so that what is stored is always a prefix of the schedule. Resuming and benching then depend on
the results alone, and never on which worker was quicker.

The rotations of a block are played one after another. Two seatings of one bot that had the same deal at the same
time could signal its cards to each other.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from arena.config.tournament_file import Tournament
from arena.referee import seeds
from arena.referee.conduct import Benching
from arena.referee.sandbox_config import SandboxConfig
from arena.standings.bench import Bench
from arena.store.reader import Store
from arena.store.records import UnitResult
from arena.store.stages import Block, Stage, Table
from arena.workers.pool import Pool
from arena.workers.units import Unit

BLOCKS_AHEAD = 50  # For each worker: how far quick tables may run ahead of a slow one.


@dataclass(eq=False)
class _Pending:
    block: Block
    unit: Unit
    rotations: dict[int, UnitResult] = field(default_factory=dict)


class Dispatcher:
    def __init__(
        self,
        tournament: Tournament,
        seed: int,
        conditions: SandboxConfig,
        pool: Pool,
    ) -> None:
        self._tournament, self._seed, self._conditions = tournament, seed, conditions
        self._pool = pool
        self._bench = Bench()
        self._entrants = {entrant.name: entrant for entrant in tournament.bots}
        self._in_flight = 0
        self.unstored = 0
        """Games that have been played and wait for their turn."""

    def recall(self, store: Store) -> None:
        """Takes up the bots' conduct from where the stored games leave it."""
        self._bench = Bench.of(store, self._entrants)

    def judge(self, table: Table, rotations: list[UnitResult]) -> None:
        self._bench.add(table, rotations)

    def unit(self, round_number: int, table: Table, deals: range) -> Unit:
        """The first rotation."""
        seed = seeds.table_seed(self._seed, table.game, round_number, table.bots)
        entrants = tuple(self._entrants[bot] for bot in table.bots)
        setup = self._tournament.setups[table.game]
        unit = Unit(setup, entrants, seed, deals, 0, self._conditions, *self._restraints(table))
        return replace(unit, measures_luck=self._tournament.measures_luck)

    def _restraints(self, table: Table) -> tuple[dict[str, Benching], frozenset[str]]:
        return self._bench.benched(table), self._bench.hanging(table)

    def _submit(self, stage: Stage, block: Block, urgent: bool = False) -> _Pending:
        pending = _Pending(block, self.unit(stage.round, stage.tables[block.table], block.deals))
        for rotation in range(self._tournament.plan.players if self._tournament.is_match else 1):
            self._submit_rotation(pending, rotation, urgent)
        return pending

    def _submit_rotation(self, pending: _Pending, rotation: int, urgent: bool) -> None:
        self._pool.submit((pending, rotation), replace(pending.unit, rotation=rotation), urgent)
        self._in_flight += 1

    def play(self, stage: Stage, blocks: Iterable[Block]) -> Iterator[tuple[Block, list[UnitResult]] | None]:
        """Yields each of those blocks, and None now and then while it waits."""
        players, blocks = self._tournament.plan.players, iter(blocks)
        window: deque[_Pending] = deque()
        while True:
            while self._in_flight < 2 * self._pool.size and len(window) < BLOCKS_AHEAD * self._pool.size:
                if (block := next(blocks, None)) is None:
                    break
                window.append(self._submit(stage, block))
            if not window:
                return
            head, table = window[0], stage.tables[window[0].block.table]
            if len(head.rotations) < players:
                for (pending, rotation), result in self._pool.collect(0.25):
                    pending.rotations[rotation] = result
                    self._in_flight -= 1
                    self.unstored += len(result.games)
                    if rotation + 1 < players and not self._tournament.is_match:
                        self._submit_rotation(pending, rotation + 1, urgent=True)
                yield None
                continue
            self.unstored -= len(head.block.deals) * players
            if (head.unit.benched, head.unit.hanging) != self._restraints(table):  # New since it was handed out.
                window[0] = self._submit(stage, head.block, urgent=True)
                continue
            window.popleft()
            rotations = [head.rotations[rotation] for rotation in range(players)]
            self.judge(table, rotations)
            yield head.block, rotations
