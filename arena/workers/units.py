"""The jobs that a worker runs: playing a unit of games, loading or questioning a bot, or analysing stored games.

The launcher and the bot processes that the jobs need are also created here.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import permutations
from math import inf
from time import monotonic
from typing import Any, NamedTuple

from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant, PythonEntrant
from arena.entrants.kinds.installed import plays_at_random
from arena.referee.bench_rules import BenchReason, TableFaults
from arena.referee.bot_process import BotProcess, TimeAllowance, TrialFinished
from arena.referee.json_protocol import CommandBot
from arena.referee.python_protocol import PythonBot
from arena.referee.referee import Benched, Player, play_game
from arena.referee.sandbox_config import SandboxConfig
from arena.sandbox.backend import InfrastructureError, Launcher, NeedsColdStart, current_backend, new_attempt
from arena.sandbox.process import BotFault
from arena.store.records import BotReport, Fault, FaultKind, GameRecord, MeasuredLuck, UnitResult
from arena.workers.journal import EMPTY, Journal, SavedUsage, read

NO_ANSWER = -1
USAGE_SAVE_INTERVAL = 0.25  # Seconds between the journal's entries for what the bots have used.


def new_launcher(warm_megabytes: float = 0) -> Launcher:
    return current_backend().new_launcher("arena.referee.host", warm_megabytes)


def new_bot_process(
    entrant: Entrant, setup: Setup | None, sandbox: SandboxConfig, launcher: Launcher, retry: bool = False
) -> BotProcess:
    """If `setup` is None, the bot can be loaded but cannot play."""
    protocol = PythonBot if isinstance(entrant, PythonEntrant) else CommandBot
    return protocol(entrant, setup, sandbox, launcher, retry)


@cache
def _orders(players: int) -> list[tuple[int, ...]]:
    return [(0, *rest) for rest in permutations(range(1, players))]


def seat_order(players: int, deal: int, rotation: int) -> tuple[int, ...]:
    """Return the index of the bot in each seat. The order around the table changes from deal to deal."""
    orders = _orders(players)
    order = orders[(deal - 1) % len(orders)]
    return order[rotation:] + order[:rotation]


class _QuotaExceeded(Exception):
    """Some bots filled the disk before they were stopped. They forfeit the rest of the seating."""

    def __init__(self, bots: list[BotProcess]) -> None:
        kind = FaultKind.OUT_OF_MEMORY.value
        self.offenders = {bot.entrant.name: BenchReason(kind, bot.scratch_quota.excess) for bot in bots}


class TimeLimit(NamedTuple):
    """The time limits of a unit. A game that counts is never abandoned, or a bot could stall to escape a loss."""

    allowances: Mapping[str, TimeAllowance] = {}
    last_start: float = inf
    """After this many seconds, no further game begins."""
    shares: Mapping[str, float] = {}
    """No further game begins once a bot has taken its share, in seconds."""
    trial_seconds: float = inf
    """Only for games that do not count: the unit ends in mid-game once a bot's decisions have taken this long."""


@dataclass(frozen=True)
class Unit:
    """One rotation of a block of deals. It uses new processes, so that no process sees a deal twice."""

    setup: Setup
    entrants: tuple[Entrant, ...]
    seed: bytes
    deals: range
    rotation: int
    sandbox: SandboxConfig
    benched: dict[str, BenchReason] = field(default_factory=dict)
    hanging: frozenset[str] = frozenset()
    """The bots whose `finish` is no longer called."""
    time_limit: TimeLimit | None = None
    measures_luck: bool = False

    def run(self, launcher: Launcher, retry: bool, journal: Journal) -> UnitResult:
        """Play the games that the journal does not have yet."""
        began = monotonic()
        try:
            result = _Attempt(self, launcher, retry, journal).play()
        except _QuotaExceeded as caught:
            return replace(self, benched=self.benched | caught.offenders).run(launcher, retry, journal)
        result.play_seconds = monotonic() - began
        if self.measures_luck:
            random_bots = [entrant.name for entrant in self.entrants if plays_at_random(entrant.identity())]
            result.lucks = [measure_luck(random_bots, self.setup, game) for game in result.games]
            result.luck_seconds = monotonic() - began - result.play_seconds
        return result


class _Attempt:
    """Plays a unit with one set of processes, starting where its journal ends."""

    def __init__(self, unit: Unit, launcher: Launcher, retry: bool, journal: Journal) -> None:
        self._unit, self._journal = unit, journal
        self._began, self._usage_saved = monotonic(), monotonic()
        self._earlier = read(dumped := journal.dump())
        self._bots = {
            entrant.name: new_bot_process(entrant, unit.setup, unit.sandbox, launcher, retry)
            for entrant in unit.entrants
        }
        self._used_before = {name: self._earlier.usage.reports.get(name, BotReport()) for name in self._bots}
        attempt = new_attempt(unit.rotation, hash((unit.seed, unit.setup, unit.deals)) or 1)
        for name, bot in self._bots.items():
            bot.seating, bot.skips_finish = attempt, name in unit.hanging
            bot.bank = self._earlier.usage.banks.get(name, bot.bank)
            if limit := unit.time_limit:
                allowance = limit.allowances.get(name, TimeAllowance())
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
            except InfrastructureError:
                self._save_usage()
                if offenders := [bot for bot in self._bots.values() if bot.is_over_quota()]:
                    raise _QuotaExceeded(offenders) from None
                raise
        reasons = {name: reason for name, bot in self._bots.items() if (reason := bot.cold_start_reason())}
        finish_faults = {name: bot.finish_fault for name, bot in self._bots.items() if bot.finish_fault}
        return UnitResult(games, self._reports(), reasons, finish_faults)

    def _play_games(self) -> list[GameRecord]:
        unit, names = self._unit, list(self._bots)
        players: dict[str, Player] = {**self._bots, **{name: Benched(why) for name, why in unit.benched.items()}}
        conduct, games = TableFaults(), list(self._earlier.games)
        for index, deal in enumerate(unit.deals):
            if index == len(games):
                unfinished = self._earlier.unfinished if index == len(self._earlier.games) else None
                if unfinished is None and self._is_time_to_stop():
                    break
                seats = tuple([names[place] for place in seat_order(len(names), deal, unit.rotation)])
                seated = [players[name] for name in seats]
                try:
                    games.append(play_game(unit.setup, unit.seed, deal, seats, seated, self._journal, unfinished))
                except TrialFinished:
                    break
                self._journal.add(games[-1])
                if monotonic() > self._usage_saved + USAGE_SAVE_INTERVAL:
                    self._save_usage(in_game=False)
            conduct.add(games[index])
            for name in conduct.by_bot:
                if not isinstance(players[name], Benched) and (benching := conduct.bench_reason(name)):
                    players[name] = Benched(benching)
        return games

    def _is_time_to_stop(self) -> bool:
        if not (limit := self._unit.time_limit):
            return False
        is_over_share = any(self._bots[name].busy_seconds > share for name, share in limit.shares.items())
        return is_over_share or monotonic() - self._began > limit.last_start

    def _reports(self) -> dict[str, BotReport]:
        reports = {name: replace(report) for name, report in self._used_before.items()}
        for name, bot in self._bots.items():
            reports[name].add(bot.report())
        return reports

    def _save_usage(self, in_game: bool = True) -> None:
        banks = {name: bot.bank for name, bot in self._bots.items()} if in_game else {}
        self._journal.add(SavedUsage(self._reports(), banks))
        self._usage_saved = monotonic()


class LoadResult(NamedTuple):
    games: list[str]
    fault: Fault | None = None
    class_name: str = ""
    """For a .py file: the class that was chosen to play."""
    cold_start_reason: str = ""


@dataclass(frozen=True)
class LoadJob:
    """Loads one bot, to find out whether it starts and which games it plays."""

    entrants: tuple[Entrant, ...]
    sandbox: SandboxConfig

    def run(self, launcher: Launcher, retry: bool, journal: Journal) -> LoadResult:
        bot = new_bot_process(self.entrants[0], None, self.sandbox, launcher, retry)
        bot.seating = new_attempt(0, None)
        try:
            return LoadResult(bot.load(), class_name=bot.class_name, cold_start_reason=bot.cold_start_reason())
        except BotFault as fault:
            if fault.was_killed and not retry:
                raise InfrastructureError("a bot's process was killed from outside") from None
            return LoadResult([], fault.as_record())
        finally:
            bot.stop()


class Questions(NamedTuple):
    """Some decisions of one seat in a played game."""

    key: bytes
    codes: tuple[int, ...]
    seat: int
    decisions: tuple[int, ...]


@dataclass(frozen=True)
class QuestionJob:
    """Asks one bot what it would play in stored games. The games follow their own moves, whatever it answers."""

    setup: Setup
    entrants: tuple[Entrant, ...]
    sandbox: SandboxConfig
    games: Sequence[Questions]

    def run(self, launcher: Launcher, retry: bool, journal: Journal) -> list[int]:
        """Return the code of each answer. After a fault, the rest of that game's answers are NO_ANSWER."""
        bot = new_bot_process(self.entrants[0], self.setup, self.sandbox, launcher, retry)
        bot.seating, answers = new_attempt(0, None), []
        try:
            for number, game in enumerate(self.games):
                given: list[int] = []
                try:
                    given += self._answers(bot, game, seed=number)
                except (BotFault, NeedsColdStart):
                    bot.stop()
                answers += given + [NO_ANSWER] * (len(game.decisions) - len(given))
        finally:
            bot.stop()
        return answers

    def _answers(self, bot: BotProcess, game: Questions, seed: int) -> Iterator[int]:
        state, catalogue = self.setup.start(game.key), self.setup.game.catalogue
        bot.start(state.view(game.seat), seed)
        for decision, code in enumerate(game.codes):
            if decision in game.decisions:
                yield catalogue.code(bot.choose(state.view(game.seat)))
            state.play(catalogue.move(code))
        bot.finish(state.view(game.seat))


@dataclass(frozen=True)
class AnalysisJob:
    """Applies a function to games that have been played. No bot runs."""

    setup: Setup
    games: Sequence[GameRecord]
    analyse: Callable[[Setup, GameRecord], Any]
    """The function to call for each game. It must be picklable: module-level, or a `partial` of one."""
    entrants: tuple[Any, ...] = ()

    def run(self, launcher: object = None, retry: bool = False, journal: object = None) -> list[Any]:
        return [self.analyse(self.setup, game) for game in self.games]


def measure_luck(random_bots: Collection[str], setup: Setup, game: GameRecord) -> MeasuredLuck:
    """Measure a game's luck. The bots in `random_bots` are known to choose uniformly."""
    # These are imported here because they load numpy, which a league's workers do not otherwise need.
    from arena.engine.evaluation import required_evaluation
    from arena.engine.luck_analysis import measure_pair_luck

    evaluation = required_evaluation(setup.game)
    random_seats = [seat for seat, bot in enumerate(game.seats) if bot in random_bots]
    forfeits = {fault.seat: fault.decision for fault in game.faults if fault.decision is not None}
    by_pair = measure_pair_luck(evaluation, setup, game.seed, game.codes, random_seats, forfeits)
    return MeasuredLuck(evaluation.version(setup.players), by_pair)


Job = Unit | LoadJob | QuestionJob | AnalysisJob
