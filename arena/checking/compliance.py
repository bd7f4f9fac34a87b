"""Checks that a bot is ready for a league: it loads, plays legally within the limits, and repeats its games."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from arena import spelling
from arena.checking import diagnosis
from arena.config import game_options
from arena.config.model import LeagueRules
from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant, PythonEntrant
from arena.entrants.kinds.installed import house_random
from arena.errors import InputError, Say
from arena.plugins.game_check import check_game
from arena.plugins.games import get_game
from arena.plugins.limits import Limits
from arena.referee.clock_spy import WatchesTheClock
from arena.referee.sandbox_config import SandboxConfig
from arena.sandbox import scratch
from arena.store.records import BotReport, Fault, UnitResult
from arena.workers.batch import Batch, load_bots, play_batches
from arena.workers.pool import LocalPool, Pool
from arena.workers.units import LoadResult, TimeLimit

DEFAULT_DEALS = 2
SLOW_MOVE_SECONDS = 0.01
BRIEF_SECONDS = 60
"""How long a bot may play in a brief check, in total. The time to load it is not included."""


@dataclass(frozen=True)
class CheckScope:
    """Which games and table sizes to check. None means all of them."""

    game: str | None = None
    players: int | None = None
    deals: int = DEFAULT_DEALS
    options: Mapping[str, Any] = field(default_factory=dict)
    rules: LeagueRules | None = None
    """If set, only this league's games and table size are checked, unless the other fields say otherwise."""

    def setups(self, claimed_games: list[str]) -> list[Setup]:
        if self.game and claimed_games and self.game not in claimed_games:
            raise InputError(f"the bot does not play {self.game}. Add it to `games`, or leave out --game.")
        games = [game for game in claimed_games if self.game in (None, game)]
        players, league_options = self.players, self.rules.options if self.rules else {}
        if self.rules:
            players = players or self.rules.players
            games = [game for game in games if self.game or game in self.rules.games]
            if claimed_games and not games:
                raise InputError(
                    f"the bot does not play {spelling.join_with_or(self.rules.games)}. Add it to `games`."
                )
        tables = [(game, size) for game in games for size in get_game(game).players if players in (None, size)]
        if games and not tables:
            raise InputError(f"{spelling.join_with_or(games)} has no table of {players}. Leave out --players.")
        options = game_options.split_by_game(games, self.options) if games else {}
        return [
            get_game(game).setup(size, game_options.merge(league_options.get(game, {}), options[game]))
            for game, size in tables
        ]


@dataclass
class TableCheck:
    """How the bot did in one game at one table size, in every seat."""

    batch: Batch
    """The bot is the first of its entrants."""
    rotations: list[UnitResult] = field(default_factory=list)
    """The results so far."""
    repeats: bool = True
    """Whether the same seeds gave the same moves a second time."""

    @property
    def game(self) -> str:
        return self.batch.setup.game.id

    @property
    def players(self) -> int:
        return self.batch.setup.players

    @property
    def games_played(self) -> int:
        return sum(len(result.games) for result in self.rotations)

    @property
    def fault(self) -> Fault | None:
        """The bot's first fault."""
        bot = self.batch.entrants[0].name
        games = (game for result in self.rotations for game in result.games)
        return next((fault for game in games for fault in game.faults if game.seats[fault.seat] == bot), None)

    @property
    def always_fails(self) -> bool:
        """Whether the bot had the same kind of fault in every game so far."""
        bot = self.batch.entrants[0].name
        games = (game for result in self.rotations for game in result.games)
        kinds = {game.fault_kinds.get(game.seats.index(bot)) for game in games}
        return len(kinds) == 1 and None not in kinds

    @property
    def usage(self) -> BotReport:
        total = BotReport()
        for result in self.rotations:
            total.add(result.reports[self.batch.entrants[0].name])
        return total


@dataclass
class CheckResult:
    entrant: Entrant
    loaded: LoadResult
    tables: list[TableCheck] = field(default_factory=list)
    watches_the_clock: bool = False
    """True if the bot's games differ only because it searches until its time is up. That is allowed."""
    stopped_early: bool = False
    """True if the bot failed its first games. `tables` then has only the table at which it failed."""

    @property
    def passed(self) -> bool:
        repeats = self.watches_the_clock or all(table.repeats for table in self.tables)
        return repeats and not self.loaded.fault and not any(table.fault for table in self.tables)

    @property
    def cold_start_reason(self) -> str:
        """Why the bot must be imported again for each seating. Empty if one import is enough."""
        reasons = (result.obstacles.get(self.entrant.name) for table in self.tables for result in table.rotations)
        return self.loaded.cold_start_reason or next(filter(None, reasons), "")

    @property
    def finish_fault(self) -> str:
        faults = (unit.finish_faults.get(self.entrant.name) for table in self.tables for unit in table.rotations)
        return next(filter(None, faults), "")

    def failure(self) -> str:
        """Return why the bot cannot play in a league: one line, and then the details. Empty if it can play."""
        if self.loaded.fault:
            return describe_load_failure(self.entrant, self.loaded)
        for table in self.tables:
            if fault := table.fault:
                return _describe(f"It has a fault in {table.game} ({fault.kind})", self.entrant, fault)
        if not self.tables:
            return f"It plays none of the league's games, but only {' and '.join(self.loaded.games)}."
        return "" if self.passed else "Equal seeds gave different moves. Take all randomness from self.rng."


def describe_load_failure(entrant: Entrant, loaded: LoadResult) -> str:
    """Return why the bot did not load, or an empty string if it did."""
    return _describe("It does not load", entrant, loaded.fault) if loaded.fault else ""


def _describe(heading: str, entrant: Entrant, fault: Fault) -> str:
    """A log shows only the first line. So if the bot's files show the cause, that comes before the error."""
    cause, hint = diagnosis.summary(fault), diagnosis.hint(fault, entrant)
    if in_files := diagnosis.cause_in_files(fault, entrant):
        cause, hint = in_files, ""
    details = "" if fault.description.split() == cause.split() else fault.description.strip()
    return "\n".join(filter(None, [f"{heading}: {cause}", details, hint]))


def check_batch(entrant: Entrant, setup: Setup, sandbox: SandboxConfig, deals: int) -> Batch:
    """Return the games that a check plays at one table. The other seats play at random."""
    check_game(setup)
    names = [f"sparring partner {number}" for number in range(1, setup.players + 1)]
    names = [name for name in names if name != entrant.name][: setup.players - 1]
    entrants = (entrant, *map(house_random, names))
    sandbox = replace(sandbox, games=(setup.game.id,))
    return Batch(setup=setup, entrants=entrants, sandbox=sandbox, seed=b"check", deals=deals)


def check_one(entrant: Entrant, limits: Limits, scope: CheckScope, say: Say) -> CheckResult:
    games = (scope.game,) if scope.game else scope.rules.games if scope.rules else ()
    sandbox = SandboxConfig(limits, disk_share=LocalPool().disk_share(2), games=games)
    for remark in scratch.quota_warnings(sandbox.scratch_quota):
        say(remark)
    return check_all([entrant], sandbox, scope.setups, scope.deals)[0]


def check_all(
    entrants: Sequence[Entrant],
    sandbox: SandboxConfig,
    setups_for: Callable[[list[str]], list[Setup]],
    deals: int,
    workers: int | None = None,
    is_brief: bool = False,
) -> list[CheckResult]:
    """Check the bots in parallel. `setups_for` takes the games that a bot claims, and returns its tables.

    The check of a bot stops early if its first games of one kind all fail in the same way.
    A brief check stops after any fault in those games. It also stops early for a slow bot, which passes.
    """
    with LocalPool(workers) as pool:
        results = list(map(CheckResult, entrants, load_bots(pool, entrants, sandbox)))
        for result in results:
            batches = [check_batch(result.entrant, one, sandbox, deals) for one in setups_for(result.loaded.games)]
            result.tables = list(map(TableCheck, _with_time_limit(batches) if is_brief else batches))
        _play(
            pool, [table for result in results for table in _first_of_each_game(result)], only_first_rotation=True
        )
        for result in results:
            if failed := [table for table in result.tables if (table.fault if is_brief else table.always_fails)]:
                result.tables, result.stopped_early = failed[:1], True
        unfinished = [table for result in results if not result.stopped_early for table in result.tables]
        _play(pool, unfinished)
    # The bots of one worker get the same memory addresses. A new pool exposes a bot that depends on them.
    with LocalPool(workers) as pool:
        _repeat_first_rotations(pool, [table for table in unfinished if not table.fault])
    for result in results:
        if different := [table for table in result.tables if not table.repeats]:
            result.watches_the_clock = _watches_the_clock(different[0])
    return results


def _first_of_each_game(result: CheckResult) -> list[TableCheck]:
    return [next(tables) for _, tables in groupby(result.tables, key=lambda table: table.game)]


def _with_time_limit(batches: list[Batch]) -> list[Batch]:
    """Divide BRIEF_SECONDS among the rotations. The first rotation of each batch is played twice."""
    seconds = BRIEF_SECONDS / max(sum(batch.setup.players + 1 for batch in batches), 1)
    return [replace(batch, time_limit=TimeLimit(last_start=seconds, trial_seconds=seconds)) for batch in batches]


def _play(pool: Pool, tables: list[TableCheck], only_first_rotation: bool = False) -> None:
    """Play the rotations that each table does not have yet."""
    batches = [
        replace(table.batch, rotations=range(len(table.rotations), 1 if only_first_rotation else table.players))
        for table in tables
    ]
    for table, (rotations,) in zip(tables, play_batches(pool, batches), strict=True):
        table.rotations += rotations


def _repeat_first_rotations(pool: Pool, tables: list[TableCheck]) -> None:
    repeats = [TableCheck(table.batch) for table in tables]
    _play(pool, repeats, only_first_rotation=True)
    for table, repeat in zip(tables, repeats, strict=True):
        pairs = zip(table.rotations[0].games, repeat.rotations[0].games, strict=False)  # Either may be cut short.
        table.repeats = all(first.moves == second.moves for first, second in pairs)


def _watches_the_clock(table: TableCheck) -> bool:
    """A Python bot is observed as it plays. Any other program counts as timed if its moves are slow."""
    batch, usage = table.batch, table.usage
    if not isinstance(batch.entrants[0], PythonEntrant):
        slow_move = min(SLOW_MOVE_SECONDS, batch.sandbox.limits.move_seconds / 10)
        return usage.seconds + usage.waited >= slow_move * usage.decisions
    limits = replace(batch.sandbox.limits, game_seconds=None)
    observed = TableCheck(replace(batch, sandbox=replace(batch.sandbox, limits=limits, detects_clock_use=True)))
    with LocalPool(1) as pool:
        _play(pool, [observed], only_first_rotation=True)
    faults = (fault for game in observed.rotations[0].games for fault in game.faults)
    return any(WatchesTheClock.__name__ in fault.detail for fault in faults)
