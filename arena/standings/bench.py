"""Decides which bots are benched at which tables. A benched bot forfeits its remaining games there.

Faults are counted per table, since one opponent may trigger a bug that no other does. With one count,
benching would depend on which opponent came first. Two faults that no opponent can cause are counted over the whole
league: failing to start, and never making any move.
"""

from collections import Counter, defaultdict
from collections.abc import Collection

import numpy as np

from arena.referee.bench_rules import (
    MAX_HANGS_PER_LEAGUE,
    MAX_INITIAL_TIMEOUTS,
    NEVER_MOVED,
    BenchReason,
    FaultCounts,
    TableFaults,
    keeps_hanging,
)
from arena.store.outcomes import FAULT_KINDS, Array, Outcomes
from arena.store.reader import Store
from arena.store.records import BotReport, FaultKind, UnitResult, in_schedule_order
from arena.store.stages import Table

UNSUPPORTED_GAME = BenchReason(FaultKind.NO_START.value, "was entered for this game when it did not load")


class Bench:
    def __init__(self) -> None:
        self._tables: dict[Table, TableFaults] = defaultdict(TableFaults)
        self._games: dict[str, list[str]] = {}
        """The ids of the games that each bot plays."""
        # These three are by bot and game.
        self._starts: dict[tuple[str, str], FaultCounts] = defaultdict(FaultCounts)
        self._timeouts: Counter[tuple[str, str]] = Counter()
        self._reports: dict[tuple[str, str], BotReport] = defaultdict(BotReport)

    @classmethod
    def of(cls, store: Store, bots: Collection[str] | None = None) -> "Bench":
        """Rebuild the bench from the games since the last pardon. If `bots` is given, ask only about those."""
        bench = cls()
        bench._games = {key: entrant.games for key, entrant in store.entrants.items()}
        bench._reports.update(store.all_reports(bots))
        for part in store.parts(store.state.pardon_block):
            bench._add_stored(part)
        return bench

    def _add_stored(self, outcomes: Outcomes) -> None:
        tables, table_of = _tables(outcomes)
        for table, count in zip(tables, np.bincount(table_of).tolist(), strict=True):
            self._add_games(table, count)
        rows, seats = np.nonzero(outcomes.faults)
        faults = (table_of[rows], outcomes.seats[rows, seats], outcomes.faults[rows, seats])
        for number, bot, kind in zip(*(column.tolist() for column in faults), strict=True):
            self._add_fault(tables[number], outcomes.names[bot], FAULT_KINDS[kind])

    def add(self, table: Table, rotations: list[UnitResult]) -> None:
        records = in_schedule_order(rotations)
        self._add_games(table, len(records))
        for record in records:
            for fault in record.faults:
                self._add_fault(table, record.seats[fault.seat], fault.kind)
        for unit in rotations:
            for bot, report in unit.reports.items():
                self._reports[bot, table.game].add(report)

    def _add_games(self, table: Table, count: int) -> None:
        self._tables[table].games += count
        for bot in table.bots:
            self._starts[bot, table.game].games += count

    def _add_fault(self, table: Table, bot: str, kind: str) -> None:
        self._tables[table].by_bot[bot].add_fault(kind)
        self._timeouts[bot, table.game] += kind == FaultKind.TIMEOUT
        if kind == FaultKind.NO_START:
            self._starts[bot, table.game].add_fault(kind)

    def _league_wide_benching(self, bot: str, game: str) -> BenchReason | None:
        if self._timeouts[bot, game] >= MAX_INITIAL_TIMEOUTS and not self._reports[bot, game].decisions:
            return BenchReason(FaultKind.TIMEOUT.value, f"benched after {NEVER_MOVED}")
        return self._starts[bot, game].bench_reason

    def _benching(self, bot: str, table: Table) -> BenchReason | None:
        here = self._tables[table].bench_reason(bot) if table in self._tables else None
        return self._league_wide_benching(bot, table.game) or here

    def benched(self, table: Table) -> dict[str, BenchReason]:
        benched = {bot: benching for bot in table.bots if (benching := self._benching(bot, table))}
        # A bot that did not load was entered for every game, and those tables remain after it is fixed.
        unsupported = [bot for bot in table.bots if table.game not in self._games.get(bot, [table.game])]
        return benched | dict.fromkeys(unsupported, UNSUPPORTED_GAME)

    def hanging(self, table: Table) -> frozenset[str]:
        """Return the bots whose `finish` is no longer called."""
        reports = {bot: self._reports[bot, table.game] for bot in table.bots}
        return frozenset(bot for bot, report in reports.items() if keeps_hanging(report, MAX_HANGS_PER_LEAGUE))

    def table_counts(self) -> dict[tuple[str, str], tuple[int, int]]:
        """Return, by benched bot and game, the number of tables where it is benched and where it has played."""
        sat = Counter((bot, table.game) for table in self._tables for bot in table.bots)
        benched = Counter(
            (bot, table.game)
            for table, conduct in self._tables.items()
            for bot in conduct.by_bot
            if self._benching(bot, table)
        )
        return {
            key: (sat[key] if self._league_wide_benching(*key) else count, sat[key])
            for key, count in benched.items()
        }


def _tables(outcomes: Outcomes) -> tuple[list[Table], Array]:
    """Return the distinct tables, and the index of the table of each game."""
    columns = (outcomes.games, *np.sort(outcomes.seats, axis=1).T)
    keys = np.ravel_multi_index(columns, (len(outcomes.game_ids), *[len(outcomes.names) or 1] * outcomes.players))
    _, examples, table_of = np.unique(keys, return_index=True, return_inverse=True)
    return [
        Table(outcomes.game_ids[game], tuple(sorted(outcomes.names[bot] for bot in bots)))
        for game, bots in zip(outcomes.games[examples].tolist(), outcomes.seats[examples].tolist(), strict=True)
    ], table_of


def anyone_could_play(league: Outcomes, recent: Outcomes) -> bool:
    """Return False if every recent game was forfeited, and every bot of the league forfeited at least one."""
    faulted = recent.faults > 0
    blameless = (league.count() > 0) & (recent.count(faulted) == 0)
    return bool(blameless.any() or not faulted.any(axis=1).all())
