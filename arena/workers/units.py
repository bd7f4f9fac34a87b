"""The jobs that a worker does: a unit of games, asking a bot which games it plays, or an appraisal."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import permutations
from math import inf
from time import monotonic
from typing import NamedTuple

from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant
from arena.entrants.kinds.installed import plays_at_random
from arena.referee.bot_process import Allowance, BotProcess, TrialIsOver
from arena.referee.conduct import Benching, TableConduct
from arena.referee.launching import process_for
from arena.referee.players import Benched, Player
from arena.referee.referee import play_game
from arena.referee.sandbox_config import SandboxConfig
from arena.referee.seating import new_attempt
from arena.sandbox.launcher import Interference, Launcher
from arena.sandbox.process import BotFault
from arena.store.records import BotReport, Fault, FaultKind, GameRecord, UnitResult
from arena.workers.appraisal import AnalysisJob, luck_of
from arena.workers.journal import EMPTY, Journal, Usage, read

USAGE_EVERY = 0.25  # Seconds between the journal's entries for what the bots have used.


@cache
def _orders(players: int) -> list[tuple[int, ...]]:
    return [(0, *rest) for rest in permutations(range(1, players))]


def seating(players: int, deal: int, rotation: int) -> tuple[int, ...]:
    """Which of a table's bots sits in each seat. The order round the table changes from deal to deal."""
    orders = _orders(players)
    order = orders[(deal - 1) % len(orders)]
    return order[rotation:] + order[:rotation]


class _Hoarding(Exception):
    """Bots have filled the disk before they were caught. They forfeit the rest of the seating."""

    def __init__(self, bots: list[BotProcess]) -> None:
        self.hoarders = {bot.entrant.name: Benching(FaultKind.OUT_OF_MEMORY.value, bot.room.excess) for bot in bots}


class TimeLimit(NamedTuple):
    """A unit's time. A game that counts is never abandoned, because a bot could then stall to escape a loss."""

    allowances: Mapping[str, Allowance] = {}
    last_start: float = inf
    """After this many seconds, no further game begins."""
    shares: Mapping[str, float] = {}
    """No further game begins once a bot has taken its share, in seconds."""
    trial_seconds: float = inf
    """Only for games that do not count: the unit ends in mid-game once a bot's decisions have taken this long."""


@dataclass(frozen=True)
class Unit:
    """One rotation of a block of deals, in fresh processes: no process meets a deal twice."""

    setup: Setup
    entrants: tuple[Entrant, ...]
    seed: bytes
    deals: range
    rotation: int
    conditions: SandboxConfig
    benched: dict[str, Benching] = field(default_factory=dict)
    hanging: frozenset[str] = frozenset()
    """The bots whose `finish` is no longer called."""
    time_limit: TimeLimit | None = None
    measures_luck: bool = False

    def run(self, launcher: Launcher, retry: bool, journal: Journal) -> UnitResult:
        """Play the games that the journal does not have yet."""
        began = monotonic()
        try:
            result = _Attempt(self, launcher, retry, journal).play()
        except _Hoarding as caught:
            return replace(self, benched=self.benched | caught.hoarders).run(launcher, retry, journal)
        result.play_seconds = monotonic() - began
        if self.measures_luck:
            random_bots = [entrant.name for entrant in self.entrants if plays_at_random(entrant.identity())]
            result.lucks = [luck_of(random_bots, self.setup, game) for game in result.games]
            result.luck_seconds = monotonic() - began - result.play_seconds
        return result


class _Attempt:
    """Plays a unit with one set of processes, from where its journal ends."""

    def __init__(self, unit: Unit, launcher: Launcher, retry: bool, journal: Journal) -> None:
        self._unit, self._journal = unit, journal
        self._began, self._usage_saved = monotonic(), monotonic()
        self._earlier = read(dumped := journal.dump())
        self._bots = {
            entrant.name: process_for(entrant, unit.setup, unit.conditions, launcher, retry)
            for entrant in unit.entrants
        }
        self._used_before = {name: self._earlier.usage.reports.get(name, BotReport()) for name in self._bots}
        attempt = new_attempt(unit.rotation, hash((unit.seed, unit.setup, unit.deals)) or 1)
        for name, bot in self._bots.items():
            bot.seating, bot.skips_finish = attempt, name in unit.hanging
            bot.bank = self._earlier.usage.banks.get(name, bot.bank)
            if limit := unit.time_limit:
                allowance = limit.allowances.get(name, Allowance())
                bot.limit_time(allowance.after(self._used_before[name]), limit.trial_seconds)
        if dumped != EMPTY:
            for name in self._bots.keys() - unit.benched.keys():
                self._used_before[name].restarts += 1
            self._save_usage()

    def play(self) -> UnitResult:
        with ExitStack() as stack:
            for bot in self._bots.values():
                stack.callback(bot.stop)
            try:
                games = self._play_games()
            except Interference:
                self._save_usage()
                if hoarders := [bot for bot in self._bots.values() if bot.is_over_its_room()]:
                    raise _Hoarding(hoarders) from None
                raise
        obstacles = {name: bot.obstacle() for name, bot in self._bots.items() if bot.obstacle()}
        finish_faults = {name: bot.finish_fault for name, bot in self._bots.items() if bot.finish_fault}
        return UnitResult(games, self._reports(), obstacles, finish_faults)

    def _play_games(self) -> list[GameRecord]:
        unit, names = self._unit, list(self._bots)
        players: dict[str, Player] = {**self._bots, **{name: Benched(why) for name, why in unit.benched.items()}}
        conduct, games = TableConduct(), list(self._earlier.games)
        for index, deal in enumerate(unit.deals):
            if index == len(games):
                unfinished = self._earlier.unfinished if index == len(self._earlier.games) else None
                if unfinished is None and self._is_time_to_stop():
                    break
                seats = tuple([names[place] for place in seating(len(names), deal, unit.rotation)])
                seated = [players[name] for name in seats]
                try:
                    games.append(play_game(unit.setup, unit.seed, deal, seats, seated, self._journal, unfinished))
                except TrialIsOver:
                    break
                self._journal.add(games[-1])
                if monotonic() > self._usage_saved + USAGE_EVERY:
                    self._save_usage(in_a_game=False)
            conduct.add(games[index])
            for name in conduct.by_bot:
                if not isinstance(players[name], Benched) and (benching := conduct.benching(name)):
                    players[name] = Benched(benching)
        return games

    def _is_time_to_stop(self) -> bool:
        if not (limit := self._unit.time_limit):
            return False
        is_over_a_share = any(self._bots[name].held > share for name, share in limit.shares.items())
        return is_over_a_share or monotonic() - self._began > limit.last_start

    def _reports(self) -> dict[str, BotReport]:
        reports = {name: replace(report) for name, report in self._used_before.items()}
        for name, bot in self._bots.items():
            reports[name].add(bot.report())
        return reports

    def _save_usage(self, in_a_game: bool = True) -> None:
        banks = {name: bot.bank for name, bot in self._bots.items()} if in_a_game else {}
        self._journal.add(Usage(self._reports(), banks))
        self._usage_saved = monotonic()


class LoadResult(NamedTuple):
    """What came of loading a bot."""

    games: list[str]
    fault: Fault | None = None
    class_name: str = ""
    """For a .py file: the class that was chosen to play."""
    obstacle: str = ""
    """Why it must start cold."""


@dataclass(frozen=True)
class Probe:
    entrants: tuple[Entrant, ...]
    """Just one."""
    conditions: SandboxConfig

    def run(self, launcher: Launcher, retry: bool, journal: Journal) -> LoadResult:
        bot = process_for(self.entrants[0], None, self.conditions, launcher, retry)
        bot.seating = new_attempt(0, None)
        try:
            return LoadResult(bot.load(), class_name=bot.class_name, obstacle=bot.obstacle())
        except BotFault as fault:
            if fault.was_killed and not retry:
                raise Interference("a bot's process was killed from outside") from None
            return LoadResult([], fault.as_record())
        finally:
            bot.stop()


Job = Unit | Probe | AnalysisJob
