"""Who is benched where.

Faults are counted table by table, since one opponent may set off a bug that no other does. A count over the
league would bench a bot, or not, by whether that opponent's name came first. Only a failure to start, in which
no opponent has a part, is counted over the league.
"""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from arena.results.conduct import Benching, Conduct
from arena.results.outcomes import FAULT_KINDS, Outcomes
from arena.results.records import FaultKind, GameRecord
from arena.results.stages import Table


class Bench:
    def __init__(self) -> None:
        self._played: Counter[Table] = Counter()
        self._at_table: dict[tuple[str, Table], Conduct] = defaultdict(Conduct)
        """Only of bots that have faulted there. `_played` has the number of games."""
        self._starts: dict[tuple[str, str], Conduct] = defaultdict(Conduct)
        """By bot and game."""

    @classmethod
    def after(cls, outcomes: Outcomes) -> "Bench":
        bench = cls()
        columns = (outcomes.games, *np.sort(outcomes.seats, axis=1).T)
        keys = np.ravel_multi_index(columns, (len(outcomes.game_ids), *[len(outcomes.names)] * outcomes.players))
        _, examples, table_of, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        tables = [
            Table(outcomes.game_ids[game], tuple(sorted(outcomes.names[bot] for bot in bots)))
            for game, bots in zip(outcomes.games[examples].tolist(), outcomes.seats[examples].tolist(), strict=True)
        ]
        for table, count in zip(tables, counts.tolist(), strict=True):
            bench._add_games(table, count)
        rows, seats = np.nonzero(outcomes.faults)
        faults = (table_of[rows], outcomes.seats[rows, seats], outcomes.faults[rows, seats])
        for number, bot, kind in zip(*(column.tolist() for column in faults), strict=True):
            bench._add_fault(tables[number], outcomes.names[bot], FAULT_KINDS[kind])
        return bench

    def add(self, table: Table, games: list[GameRecord]) -> None:
        """In the order of storing."""
        self._add_games(table, len(games))
        for game in games:
            for fault in game.faults:
                self._add_fault(table, game.seats[fault.seat], fault.kind)

    def _add_games(self, table: Table, count: int) -> None:
        self._played[table] += count
        for bot in table.bots:
            self._starts[bot, table.game].games += count

    def _add_fault(self, table: Table, bot: str, kind: str) -> None:
        self._at_table[bot, table].add_fault(kind)
        if kind == FaultKind.NO_START:
            self._starts[bot, table.game].add_fault(kind)

    def benching(self, bot: str, table: Table) -> Benching | None:
        here = replace(self._at_table.get((bot, table), Conduct()), games=self._played[table])
        return self._starts[bot, table.game].benching or here.benching

    def extent(self) -> dict[tuple[str, str], tuple[int, int]]:
        """For each benched bot and its game: at how many tables it is benched, and at how many it has sat."""
        sat = Counter((bot, table.game) for table in self._played for bot in table.bots)
        benched = Counter((bot, table.game) for bot, table in self._at_table if self.benching(bot, table))
        return {
            key: (sat[key] if self._starts[key].benching else count, sat[key]) for key, count in benched.items()
        }


def anyone_could_play(outcomes: Outcomes) -> bool:
    """Not if every game was forfeited, and every bot forfeited some."""
    faulted = outcomes.faults > 0
    blameless = (outcomes.count() > 0) & (outcomes.count(faulted) == 0)
    return bool(blameless.any() or not faulted.any(axis=1).all())
