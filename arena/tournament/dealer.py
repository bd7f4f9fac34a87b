"""Hands a stage's units to the pool, and gives the results back in schedule order.

In order, so that what is stored is always a prefix of the schedule. Resuming and benching then depend on
the results alone, and never on which worker was quicker.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from arena.results.conduct import Conduct
from arena.results.records import UnitResult
from arena.results.stages import Block, Stage, Table
from arena.runner import seeds
from arena.runner.players import Conditions
from arena.runner.pool import Pool
from arena.runner.units import Unit
from arena.tournament.file import Tournament

BLOCKS_AHEAD = 50  # For each worker: how far quick tables may run ahead of a slow one.


@dataclass(eq=False)
class _Pending:
    block: Block
    unit: Unit
    rotations: dict[int, UnitResult] = field(default_factory=dict)


class Dealer:
    def __init__(
        self,
        tournament: Tournament,
        seed: int,
        conditions: Conditions,
        pool: Pool,
        conduct: dict[tuple[str, str], Conduct],
    ) -> None:
        self._tournament, self._seed, self._conditions = tournament, seed, conditions
        self._pool, self._conduct = pool, conduct
        self._programs = {program.name: program for program in tournament.bots}
        self._in_flight = 0
        self.unstored = 0
        """Games that have been played and wait for their turn."""

    def unit(self, round_number: int, table: Table, deals: range) -> Unit:
        """The first rotation."""
        seed = seeds.table_seed(self._seed, table.game, round_number, table.bots)
        programs = tuple(self._programs[bot] for bot in table.bots)
        setup = self._tournament.setups[table.game]
        return Unit(setup, programs, seed, deals, 0, self._conditions, self._benched(table))

    def _benched(self, table: Table) -> tuple[str, ...]:
        records = (self._conduct.get((bot, table.game), Conduct()) for bot in table.bots)
        return tuple(record.last_kind if record.is_benched else "" for record in records)

    def _submit(self, stage: Stage, block: Block, urgent: bool = False) -> _Pending:
        pending = _Pending(block, self.unit(stage.round, stage.tables[block.table], block.deals))
        for rotation in range(self._tournament.players):
            self._pool.submit((pending, rotation), replace(pending.unit, rotation=rotation), urgent)
            self._in_flight += 1
        return pending

    def play(self, stage: Stage, skip: int) -> Iterator[tuple[Block, list[UnitResult]] | None]:
        """Yields each block after the first `skip`, and None now and then while it waits."""
        players, blocks = self._tournament.players, islice(stage.blocks(), skip, None)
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
                yield None
                continue
            self.unstored -= len(head.block.deals) * players
            if head.unit.benched != self._benched(table):  # A bot was benched since this was handed out.
                window[0] = self._submit(stage, head.block, urgent=True)
                continue
            window.popleft()
            rotations = [head.rotations[rotation] for rotation in range(players)]
            self._note_conduct(table, rotations)
            yield head.block, rotations

    def _note_conduct(self, table: Table, rotations: list[UnitResult]) -> None:
        records = {bot: self._conduct.setdefault((bot, table.game), Conduct()) for bot in table.bots}
        for deal in zip(*(unit.games for unit in rotations), strict=True):
            for game in deal:
                kinds = {fault.seat: fault.kind for fault in game.faults}
                for seat, bot in enumerate(game.seats):
                    records[bot].add(kinds.get(seat))
