"""Plays a league in which no table waits for another. Each is a stage of its own, and is stored as it ends.

A table's first rotation is played alone, and may be cut short. The others then play just the deals that it
finished. So every game that ends is stored, with the rest of its deal.
"""

from collections import deque
from dataclasses import dataclass, field, replace

from arena.formats.format import Traffic
from arena.league import schedule, shares
from arena.league.dispatcher import Dispatcher
from arena.league.file import Tournament
from arena.league.ledger import OUT_OF_TIME, Ledger
from arena.league.results import RunningResults
from arena.sandbox.process import sleep_allowance
from arena.store.records import UnitResult
from arena.store.stages import Block, Stage, Table
from arena.workers.pool import Pool
from arena.workers.units import TimeLimit, Unit

TABLE_SECONDS = 10  # A slow table gets fewer deals, so that it takes about this long.
GRACE = 5  # To finish its deals, a bot may run over by so many times what they should take.


@dataclass(eq=False)
class _Sitting:
    round: int
    table: Table
    unit: Unit
    allowances: dict[str, float]
    rotations: dict[int, UnitResult] = field(default_factory=dict)


class AgainstTheClock:
    def __init__(
        self, tournament: Tournament, results: RunningResults, dispatcher: Dispatcher, ledger: Ledger, pool: Pool
    ) -> None:
        self._tournament, self._results, self._dispatcher = tournament, results, dispatcher
        self._ledger, self._pool, self._players = ledger, pool, tournament.plan.players
        had = results.games_by_bot()
        games = {bot: had[bot] for bot in tournament.plan.bots}
        self._shares = shares.Shares(ledger.store, games, self._players, ledger.budget or 0)
        self._round = results.rounds
        self._chosen: deque[Table] = deque()
        self._sittings: list[_Sitting] = []
        self._units_out = 0
        self._ending = ""
        """The format's last answer, if that was a reason to stop and no table has ended since."""
        self._choose()

    def has_work(self) -> bool:
        return bool(self._chosen)

    def play(self) -> str:
        """Gives the reason for stopping."""
        while True:
            self._fill_the_workers()
            if not self._sittings:
                self._advise_on_the_slow()
                return self._ending or OUT_OF_TIME
            for (sitting, rotation), result in self._pool.collect(0.25):
                self._take(sitting, rotation, result)
            self._ledger.show_progress()

    def _advise_on_the_slow(self) -> None:
        for bot in self._tournament.plan.bots:
            if not self._shares.has_played(bot) and (seconds := self._shares.seconds_a_game(bot)) > 1:
                hours = self._shares.hours_for_a_deal(bot, self._ledger.spent)
                self._ledger.observer.say(
                    f"{bot} would take about {seconds:,.0f} s a game. It needs hours = {hours:.2g} to play one."
                )

    def _choose(self) -> None:
        plan = self._tournament.plan
        traffic = Traffic(
            seconds={bot: self._shares.seconds_a_game(bot) for bot in plan.bots},
            resting=self._shares.resting(),
            under_way=[sitting.table.bots for sitting in self._sittings],
        )
        meetings = schedule.too_few(self._tournament) or self._tournament.format.next_meetings(
            plan, self._results, traffic
        )
        if isinstance(meetings, str):
            self._ending = meetings
        else:
            self._chosen += plan.tables(meetings, self._results.field)

    def _fill_the_workers(self) -> None:
        while self._units_out < self._pool.size and not self._ending and (left := self._ledger.seconds_left()):
            if self._sittings and self._deals_in_the_budget() == 0:
                return
            if not self._chosen:
                self._choose()
            elif not (table := self._chosen.popleft()).has_any(self._shares.resting()):
                self._seat(table, left)

    def _deals_in_the_budget(self) -> int:
        if self._ledger.planned is None:
            return self._tournament.plan.deals
        games_left = self._ledger.planned - self._ledger.played
        return max(games_left // self._players - sum(len(sitting.unit.deals) for sitting in self._sittings), 0)

    def _seat(self, table: Table, seconds_left: float) -> None:
        deal_seconds = self._players * sum(map(self._shares.seconds_a_game, table.bots))
        fitting = int(TABLE_SECONDS / deal_seconds) if all(map(self._shares.has_played, table.bots)) else 1
        if not (deals := min(self._tournament.plan.deals, max(fitting, 1), self._deals_in_the_budget())):
            return
        allowances, seconds = {bot: self._shares.allowance(bot) for bot in table.bots}, seconds_left
        if any(map(self._shares.is_unknown, table.bots)):
            slowest_move = sleep_allowance(self._tournament.limits.move_seconds)
            seconds = min(seconds, slowest_move + 1)
        self._round += 1
        unit = self._dispatcher.unit(self._round, table, range(1, deals + 1))
        self._sittings.append(sitting := _Sitting(self._round, table, unit, allowances))
        self._submit(sitting, replace(unit, time_limit=TimeLimit(allowances, seconds)))

    def _submit(self, sitting: _Sitting, unit: Unit) -> None:
        self._pool.submit((sitting, unit.rotation), unit)
        self._units_out += 1

    def _take(self, sitting: _Sitting, rotation: int, result: UnitResult) -> None:
        self._units_out -= 1
        self._shares.charge(result, self._pool.size)
        sitting.rotations[rotation] = result
        if rotation == 0:
            self._follow_up(sitting, result)
        if len(sitting.rotations) == self._players or not result.games:
            self._store(sitting)

    def _follow_up(self, sitting: _Sitting, first: UnitResult) -> None:
        for bot, report in first.reports.items():
            if report.held > sitting.allowances[bot]:  # Or it could stall each game that it is losing.
                self._shares.use_up(bot)
        sitting.unit = replace(sitting.unit, deals=range(1, len(first.games) + 1))
        limit = TimeLimit({bot: self._allowance_to_finish(bot, first) for bot in first.reports}, None)
        for rotation in range(1, self._players) if first.games else ():
            self._submit(sitting, replace(sitting.unit, rotation=rotation, time_limit=limit))

    def _allowance_to_finish(self, bot: str, first: UnitResult) -> float:
        """Going over it is a forfeit, so it is generous."""
        limits, expected = self._tournament.limits, len(first.games) * self._shares.seconds_a_game(bot)
        grace = GRACE * max(expected, first.reports[bot].held) + limits.start_seconds + limits.move_seconds
        return min(self._shares.allowance(bot), self._ledger.seconds_left() or 0) + grace

    def _store(self, sitting: _Sitting) -> None:
        store, table, deals = self._ledger.store, sitting.table, sitting.unit.deals
        rotations = [sitting.rotations[rotation] for rotation in sorted(sitting.rotations)]

        def write() -> None:
            if deals:
                stage = Stage(sitting.round, (table,), deals, self._tournament.plan.block_size)
                store.add_block(store.add_stage(stage), Block(0, deals), rotations)
            else:
                store.add_reports(table.game, rotations)
            store.set_metadata(**{shares.METADATA: self._shares.taken})

        self._ledger.enter(table.game, rotations, write)
        self._dispatcher.judge(table, rotations)
        self._sittings.remove(sitting)
        self._ending = ""
