"""Plays a league that has a time budget. No table waits for another: each is its own stage, stored when it ends.

A table's rotations are played one after another. The first stops between two games when time runs out, and the
others then play the same deals. Every game that begins is played to its end and stored.

A bot whose speed is not known first plays a trial of a few seconds. A trial never counts, even if its game ends.
If it counted only when it ended in time, a bot could stall it whenever it was losing.
"""

from collections import deque
from dataclasses import dataclass, field, replace

from arena.formats.format import Workload
from arena.league.dispatcher import Dispatcher
from arena.league.progress import OUT_OF_TIME, TOO_FEW_BOTS, RunProgress
from arena.league.time_shares import TimeShares
from arena.league.tournament import Lineup
from arena.referee.bot_process import TimeAllowance
from arena.standings.results import RunningResults
from arena.store.records import UnitResult
from arena.store.stages import Block, Stage, Table
from arena.workers.units import TimeLimit, Unit

TABLE_SECONDS = 10  # A slow table gets fewer deals, so that it takes about this long.
OVERRUN_FACTOR = 5  # To finish its deals, a bot may take this many times as long as they should take.
TRIAL_SECONDS = 2
TRIAL_DEALS = range(1)  # The deals that count start from 1.


@dataclass(eq=False)
class _RunningTable:
    round: int
    table: Table
    unit: Unit
    rotations: list[UnitResult] = field(default_factory=list)


class TimedScheduler:
    def __init__(
        self, lineup: Lineup, results: RunningResults, dispatcher: Dispatcher, progress: RunProgress
    ) -> None:
        self._config, self._plan, self._results = lineup.config, lineup.plan, results
        self._dispatcher, self._pool, self._progress = dispatcher, dispatcher.pool, progress
        played = results.games_by_bot()
        games = {bot: played[bot] for bot in self._plan.bots}
        self._shares = TimeShares(progress.store, games, self._plan.players, progress.budget_seconds or 0)
        self._round = results.rounds
        self._queued: deque[Table] = deque()
        self._running: list[_RunningTable] = []
        self._stop_reason = ""
        """The format's last answer, if that was a reason to stop and no table has ended since."""
        self._choose_tables()

    def has_work(self) -> bool:
        return bool(self._queued)

    def play(self) -> str:
        """Return the reason for stopping."""
        while True:
            self._fill_workers()
            if not self._running:
                self._report_slow_bots()
                return self._stop_reason or OUT_OF_TIME
            for running, result in self._pool.collect(0.25):
                self._add_rotation(running, result)
            self._progress.show()

    def _report_slow_bots(self) -> None:
        for bot in self._plan.bots:
            if not self._shares.has_played(bot) and (seconds := self._shares.seconds_per_game(bot)) > 1:
                hours = self._shares.hours_for_one_deal(bot, self._progress.seconds_used)
                self._progress.observer.say(
                    f"{bot} would take about {seconds:,.0f} s a game. It needs hours = {hours:.2g} to play one."
                )

    def _choose_tables(self) -> None:
        if len(self._plan.bots) < self._plan.players:
            self._stop_reason = TOO_FEW_BOTS
            return
        traffic = Workload(
            seconds={bot: self._shares.seconds_per_game(bot) for bot in self._plan.bots},
            resting=self._bots_out_of_time(),
            in_progress=[running.table.bots for running in self._running],
        )
        meetings = self._config.format.next_meetings(self._plan, self._results, traffic)
        if isinstance(meetings, str):
            self._stop_reason = meetings
        else:
            self._queued += self._plan.tables(meetings, self._results.field)

    def _bots_out_of_time(self) -> set[str]:
        """A table may run a little past the end of the night."""
        return self._shares.bots_out_of_time((self._progress.seconds_left() or 0) + TABLE_SECONDS)

    def _fill_workers(self) -> None:
        while len(self._running) < self._pool.size and not self._stop_reason:
            if not (seconds_left := self._progress.seconds_left()) or (self._running and self._deals_left() == 0):
                return
            if not self._queued:
                self._choose_tables()
            elif not (table := self._queued.popleft()).has_any(self._bots_out_of_time()):
                self._start_table(table, seconds_left)

    def _deals_left(self) -> int:
        """Return how many more deals fit in `max_games`."""
        if self._progress.planned is None:
            return self._plan.deals
        games_left = self._progress.planned - self._progress.played
        return max(games_left // self._plan.players - sum(len(running.unit.deals) for running in self._running), 0)

    def _start_table(self, table: Table, seconds_left: float) -> None:
        deal_seconds = self._plan.players * sum(map(self._shares.seconds_per_game, table.bots))
        deals_that_fit = int(TABLE_SECONDS / deal_seconds) if all(map(self._shares.has_played, table.bots)) else 1
        if not (deals := min(self._plan.deals, max(deals_that_fit, 1), self._deals_left())):
            return
        self._round += 1
        if any(map(self._shares.needs_trial, table.bots)):
            unit = self._dispatcher.first_rotation(self._round, table, TRIAL_DEALS)
            unit = replace(unit, hanging=frozenset(table.bots), measures_luck=False)
            limit = TimeLimit(trial_seconds=min(TRIAL_SECONDS, seconds_left))
        else:
            unit = self._dispatcher.first_rotation(self._round, table, range(1, deals + 1))
            shares_left = {bot: self._shares.seconds_for_rotation(bot) for bot in table.bots}
            limit = TimeLimit(self._allowances(table, 1), last_start=seconds_left, shares=shares_left)
        self._running.append(running := _RunningTable(self._round, table, unit))
        self._pool.submit(running, replace(unit, time_limit=limit))

    def _add_rotation(self, running: _RunningTable, result: UnitResult) -> None:
        is_trial = running.unit.deals == TRIAL_DEALS
        if is_trial:
            result = replace(result, games=[])
        self._shares.charge(result, self._pool.size)
        running.rotations.append(result)
        if is_trial or len(running.rotations) == self._plan.players:
            self._store_table(running)
            return
        games = len(result.games)
        running.unit = replace(running.unit, deals=range(1, games + 1))
        limit = TimeLimit(self._allowances(running.table, games, running.rotations[0]))
        self._pool.submit(running, replace(running.unit, rotation=len(running.rotations), time_limit=limit))

    def _allowances(self, table: Table, games: int, first: UnitResult | None = None) -> dict[str, TimeAllowance]:
        """Return each bot's time to finish that many games. Going over is a forfeit, so it is generous."""
        limits, allowances = self._config.rules.limits, {}
        for bot in table.bots:
            expected = max(games * self._shares.seconds_per_game(bot), first.reports[bot].held if first else 0)
            extra = OVERRUN_FACTOR * expected + limits.start_seconds + limits.move_seconds
            seconds = min(self._shares.seconds_for_rotation(bot), self._progress.seconds_left() or 0) + extra
            allowances[bot] = TimeAllowance(seconds, OVERRUN_FACTOR * self._shares.seconds_per_move(bot))
        return allowances

    def _store_table(self, running: _RunningTable) -> None:
        store, table, deals, rotations = self._progress.store, running.table, running.unit.deals, running.rotations

        def write() -> None:
            if deals == TRIAL_DEALS:
                store.add_reports(table.game, rotations)
            else:
                stage = Stage(running.round, (table,), deals, self._plan.block_size)
                self._progress.write_block(store.add_stage(stage), Block(0, deals), rotations)
            store.state.seconds_by_bot = self._shares.seconds_used

        self._progress.record_block(table.game, rotations, write)
        self._dispatcher.bench.add(table, rotations)
        self._running.remove(running)
        self._stop_reason = ""
