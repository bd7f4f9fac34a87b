"""Plays a league in which no table waits for another. Each is a stage of its own, and is stored as it ends.

A table's rotations are played one after another. The first stops between two games when time runs out, and the
others then play the same deals. Every game that begins is played to its end and stored.

A bot whose speed is not known first plays a trial of a few seconds. A trial never counts, even if its game ends.
If it counted only when it ended in time, a bot could stall it whenever it was losing.
"""

from collections import deque
from dataclasses import dataclass, field, replace

from arena.config.tournament_file import Tournament
from arena.formats.format import Traffic
from arena.league import schedule, time_shares
from arena.league.dispatcher import Dispatcher
from arena.league.progress import OUT_OF_TIME, RunProgress
from arena.referee.bot_process import Allowance
from arena.standings.results import RunningResults
from arena.store.records import UnitResult
from arena.store.stages import Block, Stage, Table
from arena.workers.pool import Pool
from arena.workers.units import TimeLimit, Unit

TABLE_SECONDS = 10  # A slow table gets fewer deals, so that it takes about this long.
GRACE = 5  # To finish its deals, a bot may run over by so many times what they should take.
TRIAL_SECONDS = 2
TRIAL_DEALS = range(1)  # The deals that count start from 1.


@dataclass(eq=False)
class _Sitting:
    round: int
    table: Table
    unit: Unit
    rotations: list[UnitResult] = field(default_factory=list)


class AgainstTheClock:
    def __init__(
        self,
        tournament: Tournament,
        results: RunningResults,
        dispatcher: Dispatcher,
        ledger: RunProgress,
        pool: Pool,
    ) -> None:
        self._tournament, self._results, self._dispatcher = tournament, results, dispatcher
        self._ledger, self._pool, self._players = ledger, pool, tournament.plan.players
        had = results.games_by_bot()
        games = {bot: had[bot] for bot in tournament.plan.bots}
        self._shares = time_shares.Shares(ledger.store, games, self._players, ledger.budget or 0)
        self._round = results.rounds
        self._chosen: deque[Table] = deque()
        self._sittings: list[_Sitting] = []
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
            for sitting, result in self._pool.collect(0.25):
                self._take(sitting, result)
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
            resting=self._resting(),
            under_way=[sitting.table.bots for sitting in self._sittings],
        )
        meetings = schedule.too_few(self._tournament) or self._tournament.format.next_meetings(
            plan, self._results, traffic
        )
        if isinstance(meetings, str):
            self._ending = meetings
        else:
            self._chosen += plan.tables(meetings, self._results.field)

    def _resting(self) -> set[str]:
        """A table may run a little past the league's end."""
        return self._shares.resting((self._ledger.seconds_left() or 0) + TABLE_SECONDS)

    def _fill_the_workers(self) -> None:
        while len(self._sittings) < self._pool.size and not self._ending and (left := self._ledger.seconds_left()):
            if self._sittings and self._deals_in_the_budget() == 0:
                return
            if not self._chosen:
                self._choose()
            elif not (table := self._chosen.popleft()).has_any(self._resting()):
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
        self._round += 1
        if any(map(self._shares.is_unknown, table.bots)):
            unit = replace(self._dispatcher.unit(self._round, table, TRIAL_DEALS), hanging=frozenset(table.bots))
            limit = TimeLimit(trial_seconds=min(TRIAL_SECONDS, seconds_left))
        else:
            unit = self._dispatcher.unit(self._round, table, range(1, deals + 1))
            shares_left = {bot: self._shares.allowance(bot) for bot in table.bots}
            limit = TimeLimit(self._allowances(table, 1), last_start=seconds_left, shares=shares_left)
        self._sittings.append(sitting := _Sitting(self._round, table, unit))
        self._pool.submit(sitting, replace(unit, time_limit=limit))

    def _take(self, sitting: _Sitting, result: UnitResult) -> None:
        is_a_trial = sitting.unit.deals == TRIAL_DEALS
        if is_a_trial:
            result = replace(result, games=[])
        self._shares.charge(result, self._pool.size)
        sitting.rotations.append(result)
        if is_a_trial or len(sitting.rotations) == self._players:
            self._store(sitting)
            return
        games = len(result.games)
        sitting.unit = replace(sitting.unit, deals=range(1, games + 1))
        limit = TimeLimit(self._allowances(sitting.table, games, sitting.rotations[0]))
        self._pool.submit(sitting, replace(sitting.unit, rotation=len(sitting.rotations), time_limit=limit))

    def _allowances(self, table: Table, games: int, first: UnitResult | None = None) -> dict[str, Allowance]:
        """Return each bot's time to finish that many games. Going over is a forfeit, so it is generous."""
        limits, allowances = self._tournament.limits, {}
        for bot in table.bots:
            expected = max(games * self._shares.seconds_a_game(bot), first.reports[bot].held if first else 0)
            grace = GRACE * expected + limits.start_seconds + limits.move_seconds
            seconds = min(self._shares.allowance(bot), self._ledger.seconds_left() or 0) + grace
            allowances[bot] = Allowance(seconds, GRACE * self._shares.seconds_a_move(bot))
        return allowances

    def _store(self, sitting: _Sitting) -> None:
        store, table, deals = self._ledger.store, sitting.table, sitting.unit.deals
        rotations = sitting.rotations

        def write() -> None:
            if deals != TRIAL_DEALS:
                stage = Stage(sitting.round, (table,), deals, self._tournament.plan.block_size)
                store.add_block(store.add_stage(stage), Block(0, deals), rotations)
            else:
                store.add_reports(table.game, rotations)
            store.set_metadata(**{time_shares.METADATA: self._shares.taken})

        self._ledger.enter(table.game, rotations, write)
        self._dispatcher.judge(table, rotations)
        self._sittings.remove(sitting)
        self._ending = ""
