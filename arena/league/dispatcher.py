"""Hands a stage's units to the pool, and gives the results back in schedule order.

In order, so that what is stored is always a prefix of the schedule. Resuming and benching then depend on
the results alone, and never on which worker was quicker.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from arena.games import GAMES
from arena.league.bench import Bench
from arena.league.file import Tournament
from arena.referee import conduct, seeds
from arena.referee.players import Conditions
from arena.store.reader import Store
from arena.store.records import BotReport, FaultKind, UnitResult
from arena.store.stages import Block, Stage, Table
from arena.workers.pool import Pool
from arena.workers.units import Unit

BLOCKS_AHEAD = 50  # For each worker: how far quick tables may run ahead of a slow one.
NOT_ITS_GAME = conduct.Benching(FaultKind.NO_START.value, "was entered for this game when it did not load")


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
    ) -> None:
        self._tournament, self._seed, self._conditions = tournament, seed, conditions
        self._pool = pool
        self._bench = Bench()
        self._games: dict[str, list[str]] = {}
        self._reports: dict[tuple[str, str], BotReport] = defaultdict(BotReport)
        self._programs = {program.name: program for program in tournament.bots}
        self._in_flight = 0
        self.unstored = 0
        """Games that have been played and wait for their turn."""

    def recall(self, store: Store) -> None:
        """Takes up the bots' conduct from where the stored games leave it."""
        self._bench = Bench.of(store)
        self._reports.update(store.all_reports())
        self._games = {entrant.name: entrant.games for entrant in store.entrants()}

    def unit(self, round_number: int, table: Table, deals: range) -> Unit:
        """The first rotation."""
        seed = seeds.table_seed(self._seed, table.game, round_number, table.bots)
        programs = tuple(self._programs[bot] for bot in table.bots)
        setup = self._tournament.setups[table.game]
        return Unit(setup, programs, seed, deals, 0, self._conditions, *self._restraints(table))

    def _restraints(self, table: Table) -> tuple[dict[str, conduct.Benching], frozenset[str]]:
        benched = {bot: benching for bot in table.bots if (benching := self._bench.benching(bot, table))}
        # A bot that did not load was entered for every game, and its tables outlast its mending.
        benched |= {bot: NOT_ITS_GAME for bot in table.bots if table.game not in self._games.get(bot, GAMES)}
        reports = {bot: self._reports[bot, table.game] for bot in table.bots}
        hanging = (bot for bot in reports if conduct.keeps_hanging(reports[bot], conduct.HANGS_IN_A_LEAGUE))
        return benched, frozenset(hanging)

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
            if (head.unit.benched, head.unit.hanging) != self._restraints(table):  # New since it was handed out.
                window[0] = self._submit(stage, head.block, urgent=True)
                continue
            window.popleft()
            rotations = [head.rotations[rotation] for rotation in range(players)]
            self._note_conduct(table, rotations)
            yield head.block, rotations

    def _note_conduct(self, table: Table, rotations: list[UnitResult]) -> None:
        self._bench.add(table, rotations)
        for unit in rotations:
            for bot, report in unit.reports.items():
                self._reports[bot, table.game].add(report)
