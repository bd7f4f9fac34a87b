"""Sends a stage's blocks to the workers, and returns the results in schedule order.

Because of that order, the stored games are always a prefix of the schedule. Resuming and benching then depend only
on the results, and never on which worker was quicker.

In a league, the rotations of a block are played one after another. If two copies of one bot had the same deal at
the same time, they could signal its cards to each other.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from arena.league.tournament import Lineup, RunContext
from arena.referee import seeds
from arena.standings.bench import Bench
from arena.store.reader import Store
from arena.store.records import UnitResult
from arena.store.stages import Block, Stage, Table
from arena.workers.units import Unit

MAX_BLOCKS_AHEAD = 50  # Per worker: how far quick tables may run ahead of a slow one.


@dataclass(eq=False)
class _PendingBlock:
    block: Block
    unit: Unit
    rotations: dict[int, UnitResult] = field(default_factory=dict)


class Dispatcher:
    def __init__(self, run: RunContext, lineup: Lineup, night_seed: int) -> None:
        self.pool, self.bench = run.pool, Bench()
        self._rules, self._sandbox, self._seed = run.config.rules, run.sandbox, night_seed
        self._match = run.tournament.match
        self._entrants = {entrant.name: entrant for entrant in lineup.playing}
        self._units_in_pool = 0
        self.unstored_games = 0
        """The games that have been played, and wait for earlier blocks."""

    def restore_bench(self, store: Store) -> None:
        self.bench = Bench.of(store, self._entrants)

    def first_rotation(self, round_number: int, table: Table, deals: range) -> Unit:
        return Unit(
            self._rules.setups[table.game],
            tuple(self._entrants[bot] for bot in table.bots),
            seeds.table_seed(self._seed, table.game, round_number, table.bots),
            deals,
            0,
            self._sandbox,
            benched=self.bench.benched(table),
            hanging=self.bench.hanging(table),
            measures_luck=table.game in self._rules.adjusted_games,
        )

    def _submit_block(self, stage: Stage, block: Block, urgent: bool = False) -> _PendingBlock:
        pending = _PendingBlock(block, self.first_rotation(stage.round, stage.tables[block.table], block.deals))
        for rotation in range(self._rules.players if self._match else 1):
            self._submit_rotation(pending, rotation, urgent)
        return pending

    def _submit_rotation(self, pending: _PendingBlock, rotation: int, urgent: bool) -> None:
        self.pool.submit((pending, rotation), replace(pending.unit, rotation=rotation), urgent)
        self._units_in_pool += 1

    def _collect(self) -> None:
        for (pending, rotation), result in self.pool.collect(0.25):
            pending.rotations[rotation] = result
            self._units_in_pool -= 1
            self.unstored_games += len(result.games)
            if rotation + 1 < self._rules.players and not self._match:
                self._submit_rotation(pending, rotation + 1, urgent=True)

    def play(self, stage: Stage, blocks: Iterable[Block]) -> Iterator[tuple[Block, list[UnitResult]] | None]:
        """Yield each block with its rotations. While waiting, yield None now and then."""
        players, blocks = self._rules.players, iter(blocks)
        window: deque[_PendingBlock] = deque()
        while True:
            while self._units_in_pool < 2 * self.pool.size and len(window) < MAX_BLOCKS_AHEAD * self.pool.size:
                if (block := next(blocks, None)) is None:
                    break
                window.append(self._submit_block(stage, block))
            if not window:
                return
            head, table = window[0], stage.tables[window[0].block.table]
            if len(head.rotations) < players:
                self._collect()
                yield None
                continue
            self.unstored_games -= len(head.block.deals) * players
            if head.unit.benched != self.bench.benched(table) or head.unit.hanging != self.bench.hanging(table):
                # An earlier block has benched a bot, so this one is played again.
                window[0] = self._submit_block(stage, head.block, urgent=True)
                continue
            window.popleft()
            rotations = [head.rotations[rotation] for rotation in range(players)]
            self.bench.add(table, rotations)
            yield head.block, rotations
