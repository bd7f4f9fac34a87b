"""Who is benched where.

Faults are counted table by table, since one opponent may set off a bug that no other does. A count over the
league would bench a bot, or not, by whether that opponent's name came first. Only what no opponent can cause is
counted over the league: failing to start, and never making a move, not even a game's first.
"""

from collections import Counter, defaultdict
from collections.abc import Collection

import numpy as np

from arena.referee.conduct import (
    HANGS_IN_A_LEAGUE,
    NEVER_MOVED,
    TIMEOUTS_FROM_THE_START,
    Benching,
    Conduct,
    TableConduct,
    keeps_hanging,
)
from arena.store.outcomes import FAULT_KINDS, Array, Outcomes
from arena.store.reader import Store
from arena.store.records import BotReport, FaultKind, UnitResult, in_schedule_order
from arena.store.stages import Table

NOT_ITS_GAME = Benching(FaultKind.NO_START.value, "was entered for this game when it did not load")


class Bench:
    def __init__(self) -> None:
        self._tables: dict[Table, TableConduct] = defaultdict(TableConduct)
        self._games: dict[str, list[str]] = {}
        """Those that each bot plays."""
        # These three are by bot and game.
        self._starts: dict[tuple[str, str], Conduct] = defaultdict(Conduct)
        self._timeouts: Counter[tuple[str, str]] = Counter()
        self._reports: dict[tuple[str, str], BotReport] = defaultdict(BotReport)

    @classmethod
    def of(cls, store: Store, bots: Collection[str] | None = None) -> "Bench":
        """As the games since the last pardon leave it. It will be asked only about those bots."""
        bench = cls()
        bench._games = {entrant.name: entrant.games for entrant in store.entrants()}
        bench._reports.update(store.all_reports(bots))
        for part in store.parts(store.metadata("pardon", 0)):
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

    def _everywhere(self, bot: str, game: str) -> Benching | None:
        if self._timeouts[bot, game] >= TIMEOUTS_FROM_THE_START and not self._reports[bot, game].decisions:
            return Benching(FaultKind.TIMEOUT.value, f"benched after {NEVER_MOVED}")
        return self._starts[bot, game].benching

    def _benching(self, bot: str, table: Table) -> Benching | None:
        here = self._tables[table].benching(bot) if table in self._tables else None
        return self._everywhere(bot, table.game) or here

    def benched(self, table: Table) -> dict[str, Benching]:
        benched = {bot: benching for bot in table.bots if (benching := self._benching(bot, table))}
        # A bot that did not load was entered for every game, and its tables outlast its mending.
        return benched | {
            bot: NOT_ITS_GAME for bot in table.bots if table.game not in self._games.get(bot, [table.game])
        }

    def hanging(self, table: Table) -> frozenset[str]:
        """The bots whose `finish` is no longer called."""
        return frozenset(
            bot for bot in table.bots if keeps_hanging(self._reports[bot, table.game], HANGS_IN_A_LEAGUE)
        )

    def extent(self) -> dict[tuple[str, str], tuple[int, int]]:
        """For each benched bot and its game: at how many tables it is benched, and at how many it has sat."""
        sat = Counter((bot, table.game) for table in self._tables for bot in table.bots)
        benched = Counter(
            (bot, table.game)
            for table, conduct in self._tables.items()
            for bot in conduct.by_bot
            if self._benching(bot, table)
        )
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
