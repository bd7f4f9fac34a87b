"""What an organiser asks of a submission: `arena check`, and the tests that a plugin inherits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from arena import spelling
from arena.checking import diagnosis
from arena.config import game_options
from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant, PythonEntrant
from arena.entrants.kinds.installed import house_random
from arena.errors import InputError, Say
from arena.plugins.games import get_game
from arena.plugins.limits import Limits
from arena.plugins.vetting import vet
from arena.referee.clock_spy import WatchesTheClock
from arena.referee.sandbox_config import SandboxConfig
from arena.sandbox import scratch
from arena.store.records import BotReport, Fault, UnitResult
from arena.workers.pool import LocalPool, Pool
from arena.workers.units import LoadResult, Probe, TimeLimit, Unit

LONG_MOVE = 0.01
BRIEF_SECONDS = 60
"""How long a bot may play in all the units of a brief check together. Loading it takes extra."""


@dataclass(frozen=True)
class Scope:
    """How much to check."""

    game: str | None = None
    players: int | None = None
    deals: int = 2
    options: Mapping[str, Any] = field(default_factory=dict)

    def setups(self, claimed: list[str]) -> list[Setup]:
        if self.game and claimed and self.game not in claimed:
            raise InputError(f"the bot does not play {self.game}. Add it to `games`, or leave out --game.")
        games = [game for game in claimed if self.game in (None, game)]
        tables = [(game, size) for game in games for size in get_game(game).players if self.players in (None, size)]
        if games and not tables:
            raise InputError(f"{spelling.one_of(games)} has no table of {self.players}. Leave out --players.")
        options = game_options.by_game(games, self.options) if games else {}
        return [get_game(game).setup(size, options[game]) for game, size in tables]


@dataclass
class Trial:
    """The bot at one game and table size, in every seat."""

    game: str
    players: int
    games: int = 0
    usage: BotReport = field(default_factory=BotReport)
    repeats: bool = True
    fault: Fault | None = None


@dataclass
class Verdict:
    load_error: str = ""
    class_name: str = ""
    obstacle: str = ""
    """Why it must start cold."""
    trials: list[Trial] = field(default_factory=list)
    watches_the_clock: bool = False
    """Whether that is why its games do not repeat."""
    games: list[str] = field(default_factory=list)
    """Those that it claims."""

    @property
    def passed(self) -> bool:
        return not self.load_error and all(
            (trial.repeats or self.watches_the_clock) and not trial.fault for trial in self.trials
        )

    def failure(self, entrant: Entrant) -> str:
        """A line that says why it is not fit for the league, and then the details; empty if it is."""
        if self.load_error:
            return _explained("It does not load", diagnosis.cause(self.load_error), entrant, self.load_error)
        for trial in self.trials:
            if fault := trial.fault:
                what = f"It has a fault in {trial.game} ({fault.kind})"
                return _explained(what, diagnosis.cause_of(fault), entrant, fault.told, fault.kind)
        if not self.trials:
            return f"It plays none of the league's games, but only {' and '.join(self.games)}."
        return "" if self.passed else "Equal seeds gave different moves. Take all chance from self.rng."


def _explained(what: str, cause: str, entrant: Entrant, words: str, kind: str = "") -> str:
    advice = diagnosis.slip(entrant, words) or diagnosis.guard(words, kind)
    details = "" if words.strip() == cause else words.strip()
    return "\n".join(filter(None, [f"{what}: {cause}", details, advice]))


def units(entrant: Entrant, setup: Setup, conditions: SandboxConfig, deals: int) -> list[Unit]:
    """The bot is the first of each unit's entrants."""
    names = [f"sparring partner {number}" for number in range(1, setup.players + 1)]
    names = [name for name in names if name != entrant.name][: setup.players - 1]
    partners = [house_random(name) for name in names]
    entrants = (entrant, *partners)
    vet(setup)
    conditions = replace(conditions, games=(setup.game.id,))
    return [Unit(setup, entrants, b"check", range(1, deals + 1), turn, conditions) for turn in range(setup.players)]


def check(entrant: Entrant, limits: Limits, scope: Scope, say: Say) -> Verdict:
    return check_all([entrant], conditions_for(limits, scope, say), scope.setups, scope.deals)[0]


def conditions_for(limits: Limits, scope: Scope, say: Say) -> SandboxConfig:
    conditions = SandboxConfig(limits, share=LocalPool().share(2), games=(scope.game,) if scope.game else ())
    for remark in scratch.remarks(conditions.room):
        say(remark)
    return conditions


def check_all(
    entrants: Sequence[Entrant],
    conditions: SandboxConfig,
    setups_for: Callable[[list[str]], list[Setup]],
    deals: int = Scope.deals,
    workers: int | None = None,
    is_brief: bool = False,
) -> list[Verdict]:
    """`setups_for` is given the games that a bot claims.

    A brief check gives up on a slow bot, which passes. It also gives up on a bot whose first unit has a fault.
    """
    with LocalPool(workers) as pool:
        loaded: list[LoadResult] = pool.run_all([Probe((entrant,), conditions) for entrant in entrants])
        plans = [
            [units(entrant, setup, conditions, deals) for setup in setups_for(result.games)]
            for entrant, result in zip(entrants, loaded, strict=True)
        ]
        if is_brief:
            plans = list(map(_within_the_budget, plans))
        openers = _run_in_groups(pool, [plan[0][:1] if plan else [] for plan in plans])
        for number, opener in enumerate(openers):
            if is_brief and opener and _has_a_fault(entrants[number].name, opener):
                plans[number] = [plans[number][0][:1]]
        trials = [(number, jobs, jobs is plan[0]) for number, plan in enumerate(plans) for jobs in plan]
        later = _run_in_groups(pool, [jobs[1:] if is_first else jobs for _, jobs, is_first in trials])
    played = [openers[number] * is_first + rest for (number, _, is_first), rest in zip(trials, later, strict=True)]
    to_repeat = [
        [] if _has_a_fault(entrants[number].name, results) else jobs[:1]
        for (number, jobs, _), results in zip(trials, played, strict=True)
    ]
    # The bots of one worker share their addresses in memory, which another run's would not.
    with LocalPool(workers) as pool:
        repeats = _run_in_groups(pool, to_repeat)
    verdicts = [Verdict(one.error, "".join(one.lineage[:1]), one.obstacle, games=one.games) for one in loaded]
    for (number, jobs, _), results, again in zip(trials, played, repeats, strict=True):
        _add_trial(verdicts[number], jobs[0], results, (again or results)[0])
    return verdicts


def _within_the_budget(plan: list[list[Unit]]) -> list[list[Unit]]:
    """`plan` has one bot's units, by setup. The first unit of each setup is played twice."""
    seconds = BRIEF_SECONDS / max(sum(len(jobs) + 1 for jobs in plan), 1)
    limit = TimeLimit(last_start=seconds, trial_seconds=seconds)
    return [[replace(unit, time_limit=limit) for unit in jobs] for jobs in plan]


def _has_a_fault(bot: str, results: list[UnitResult]) -> bool:
    return any(game.seats[fault.seat] == bot for unit in results for game in unit.games for fault in game.faults)


def _run_in_groups(pool: Pool, groups: list[list[Unit]]) -> list[list[UnitResult]]:
    results = iter(pool.run_all([unit for group in groups for unit in group]))
    return [[next(results) for _ in group] for group in groups]


def _add_trial(verdict: Verdict, first: Unit, results: list[UnitResult], again: UnitResult) -> None:
    trial, bot = Trial(first.setup.game.id, first.setup.players), first.entrants[0].name
    for result in results:
        _note(trial, result, bot)
        verdict.obstacle = verdict.obstacle or result.obstacles.get(bot, "")
    pairs = zip(results[0].games, again.games, strict=False)  # A brief check may have cut either short.
    trial.repeats = bool(trial.fault) or all(one.moves == other.moves for one, other in pairs)
    if not trial.repeats and all(earlier.repeats for earlier in verdict.trials):
        verdict.watches_the_clock = _watches_the_clock(first, trial.usage)
    verdict.trials.append(trial)


def _watches_the_clock(unit: Unit, usage: BotReport) -> bool:
    """A program cannot be looked into, so it is believed if it takes its time."""
    if not isinstance(unit.entrants[0], PythonEntrant):
        long_move = min(LONG_MOVE, unit.conditions.limits.move_seconds / 10)
        return usage.seconds + usage.waited >= long_move * usage.decisions
    no_bank = replace(unit.conditions.limits, game_seconds=None)
    with LocalPool(1) as pool:
        (result,) = pool.run_all(
            [replace(unit, conditions=replace(unit.conditions, limits=no_bank, spies_on_clocks=True))]
        )
    return any(WatchesTheClock.__name__ in fault.detail for game in result.games for fault in game.faults)


def _note(trial: Trial, result: UnitResult, bot: str) -> None:
    trial.games += len(result.games)
    trial.usage.add(result.reports[bot])
    faults = (fault for game in result.games for fault in game.faults if game.seats[fault.seat] == bot)
    trial.fault = trial.fault or next(faults, None)
