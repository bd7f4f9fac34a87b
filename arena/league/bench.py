"""Who is benched where.

Faults are counted table by table, since one opponent may set off a bug that no other does. A count over the
league would bench a bot, or not, by whether that opponent's name came first. Only what no opponent can cause is
counted over the league: failing to start, and never making a move, not even a game's first.
"""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from arena.referee.conduct import NEVER_MOVED, TIMEOUTS_FROM_THE_START, Benching, Conduct
from arena.store.outcomes import FAULT_KINDS, Array, Outcomes
from arena.store.reader import Store
from arena.store.records import FaultKind, UnitResult
from arena.store.stages import Table


class Bench:
    def __init__(self) -> None:
        self._played: Counter[Table] = Counter()
        self._at_table: dict[tuple[str, Table], Conduct] = defaultdict(Conduct)
        """Only of bots that have faulted there. `_played` has the number of games."""
        # These three are by bot and game.
        self._starts: dict[tuple[str, str], Conduct] = defaultdict(Conduct)
        self._timeouts: Counter[tuple[str, str]] = Counter()
        self._has_moved: set[tuple[str, str]] = set()

    @classmethod
    def of(cls, store: Store) -> "Bench":
        """As the games since the last pardon leave it."""
        bench, outcomes = cls(), store.outcomes(store.fact("pardon", 0))
        bench._has_moved = {key for key, report in store.all_reports().items() if report.decisions}
        tables, table_of = _tables(outcomes)
        for table, count in zip(tables, np.bincount(table_of).tolist(), strict=True):
            bench._add_games(table, count)
        rows, seats = np.nonzero(outcomes.faults)
        faults = (table_of[rows], outcomes.seats[rows, seats], outcomes.faults[rows, seats])
        for number, bot, kind in zip(*(column.tolist() for column in faults), strict=True):
            bench._add_fault(tables[number], outcomes.names[bot], FAULT_KINDS[kind])
        return bench

    def add(self, table: Table, rotations: list[UnitResult]) -> None:
        for unit in rotations:
            self._add_games(table, len(unit.games))
            self._has_moved |= {(bot, table.game) for bot, report in unit.reports.items() if report.decisions}
        for deal in zip(*(unit.games for unit in rotations), strict=True):  # In the order of storing.
            for game in deal:
                for fault in game.faults:
                    self._add_fault(table, game.seats[fault.seat], fault.kind)

    def _add_games(self, table: Table, count: int) -> None:
        self._played[table] += count
        for bot in table.bots:
            self._starts[bot, table.game].games += count

    def _add_fault(self, table: Table, bot: str, kind: str) -> None:
        self._at_table[bot, table].add_fault(kind)
        self._timeouts[bot, table.game] += kind == FaultKind.TIMEOUT
        if kind == FaultKind.NO_START:
            self._starts[bot, table.game].add_fault(kind)

    def _everywhere(self, bot: str, game: str) -> Benching | None:
        if self._timeouts[bot, game] >= TIMEOUTS_FROM_THE_START and (bot, game) not in self._has_moved:
            return Benching(FaultKind.TIMEOUT.value, f"benched after {NEVER_MOVED}")
        return self._starts[bot, game].benching

    def benching(self, bot: str, table: Table) -> Benching | None:
        here = replace(self._at_table.get((bot, table), Conduct()), games=self._played[table])
        return self._everywhere(bot, table.game) or here.benching

    def extent(self) -> dict[tuple[str, str], tuple[int, int]]:
        """For each benched bot and its game: at how many tables it is benched, and at how many it has sat."""
        sat = Counter((bot, table.game) for table in self._played for bot in table.bots)
        benched = Counter((bot, table.game) for bot, table in self._at_table if self.benching(bot, table))
        return {key: (sat[key] if self._everywhere(*key) else count, sat[key]) for key, count in benched.items()}


def _tables(outcomes: Outcomes) -> tuple[list[Table], Array]:
    """The different tables, and which of them each game was at."""
    columns = (outcomes.games, *np.sort(outcomes.seats, axis=1).T)
    keys = np.ravel_multi_index(columns, (len(outcomes.game_ids), *[len(outcomes.names) or 1] * outcomes.players))
    _, examples, table_of = np.unique(keys, return_index=True, return_inverse=True)
    return [
        Table(outcomes.game_ids[game], tuple(sorted(outcomes.names[bot] for bot in bots)))
        for game, bots in zip(outcomes.games[examples].tolist(), outcomes.seats[examples].tolist(), strict=True)
    ], table_of


def anyone_could_play(league: Outcomes, recent: Outcomes) -> bool:
    """Not if every recent game was forfeited, and every bot of the league forfeited some of them."""
    faulted = recent.faults > 0
    blameless = (league.count() > 0) & (recent.count(faulted) == 0)
    return bool(blameless.any() or not faulted.any(axis=1).all())
