"""What an organiser asks of a submission: `arena check`, and the tests that a plugin inherits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from arena import spelling
from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant, PythonEntrant, Say
from arena.entrants.installed import house_random
from arena.errors import InputError
from arena.league import game_options
from arena.plugins.games import get_game
from arena.plugins.limits import Limits
from arena.plugins.vetting import vet
from arena.referee.clock_spy import WatchesTheClock
from arena.referee.conditions import Conditions
from arena.sandbox import scratch
from arena.store.records import BotReport, Fault, GameRecord, UnitResult
from arena.workers.pool import LocalPool
from arena.workers.units import Probe, Unit

LONG_MOVE = 0.01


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

    @property
    def passed(self) -> bool:
        return not self.load_error and all(
            (trial.repeats or self.watches_the_clock) and not trial.fault for trial in self.trials
        )


def units(entrant: Entrant, setup: Setup, conditions: Conditions, deals: int) -> list[Unit]:
    """The bot is the first of each unit's entrants."""
    names = [f"sparring partner {number}" for number in range(1, setup.players)]
    partners = [house_random(name) for name in names]
    entrants = (entrant, *partners)
    vet(setup)
    conditions = replace(conditions, games=(setup.game.id,))
    return [Unit(setup, entrants, b"check", range(1, deals + 1), turn, conditions) for turn in range(setup.players)]


def check(entrant: Entrant, limits: Limits, scope: Scope, say: Say) -> Verdict:
    with LocalPool() as pool:
        conditions = Conditions(limits, share=pool.share(2), games=(scope.game,) if scope.game else ())
        for remark in scratch.remarks(conditions.room):
            say(remark)
        (loading,) = pool.run_all([Probe((entrant,), conditions)])
        plans = {
            (setup.game.id, setup.players): units(entrant, setup, conditions, scope.deals)
            for setup in scope.setups(loading.games)
        }
        played = {table: pool.run_all([*jobs]) for table, jobs in plans.items()}
    # The bots of one worker share their addresses in memory, which another run's would not.
    with LocalPool() as pool:
        repeats = pool.run_all([jobs[0] for jobs in plans.values()])
    verdict = Verdict(loading.error, "".join(loading.lineage[:1]), loading.obstacle)
    for (table, results), again in zip(played.items(), repeats, strict=True):
        trial = Trial(*table)
        for result in results:
            _note(trial, result, entrant.name)
            verdict.obstacle = verdict.obstacle or result.obstacles.get(entrant.name, "")
        trial.repeats = bool(trial.fault) or _moves(results[0].games) == _moves(again.games)
        verdict.trials.append(trial)
    if unsteady := [trial for trial in verdict.trials if not trial.repeats]:
        unit = plans[unsteady[0].game, unsteady[0].players][0]
        verdict.watches_the_clock = _watches_the_clock(unit, unsteady[0].usage)
    return verdict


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


def _moves(games: list[GameRecord]) -> list[bytes]:
    return [game.moves for game in games]


def _note(trial: Trial, result: UnitResult, bot: str) -> None:
    trial.games += len(result.games)
    trial.usage.add(result.reports[bot])
    faults = (fault for game in result.games for fault in game.faults if game.seats[fault.seat] == bot)
    trial.fault = trial.fault or next(faults, None)
