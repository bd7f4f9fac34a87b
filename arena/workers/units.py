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
from arena.entrants.installed import plays_at_random
from arena.referee.bot_process import BotProcess
from arena.referee.conditions import Conditions
from arena.referee.conduct import Benching, TableConduct
from arena.referee.launching import process_for
from arena.referee.players import Benched, Player
from arena.referee.referee import play_game
from arena.referee.seating import new_attempt
from arena.sandbox.deadline import Deadline, TimeIsUp
from arena.sandbox.launcher import Interference, Launcher
from arena.sandbox.process import BotFault
from arena.sandbox.warm_parent import NeedsAColdStart
from arena.store.records import FaultKind, GameRecord, UnitResult
from arena.workers.appraisal import Appraisal, luck_of

LATE = Benching(FaultKind.TIMEOUT.value, "held up its table far beyond its share of the time, or the league's end")


@cache
def _orders(players: int) -> list[tuple[int, ...]]:
    return [(0, *rest) for rest in permutations(range(1, players))]


def seating(players: int, deal: int, rotation: int) -> tuple[int, ...]:
    """Which of a table's bots sits in each seat. The order round the table changes from deal to deal."""
    orders = _orders(players)
    order = orders[(deal - 1) % len(orders)]
    return order[rotation:] + order[:rotation]


class _Hoarding(Exception):
    """Bots have filled the disk before they were caught. They forfeit the seating, so that the league goes on."""

    def __init__(self, bots: list[BotProcess]) -> None:
        self.hoarders = {bot.entrant.name: Benching(FaultKind.OUT_OF_MEMORY.value, bot.room.excess) for bot in bots}


class TimeLimit(NamedTuple):
    allowances: Mapping[str, float]
    """The seconds that each bot may take."""
    gives_up_after: float | None
    """After so many seconds, or any bot's allowance, only the games that have ended are given. With None, all the
    games are given, and a bot that goes over its allowance forfeits those that are left."""


@dataclass(frozen=True)
class Unit:
    """One rotation of a block of deals, in fresh processes: no process meets a deal twice."""

    setup: Setup
    entrants: tuple[Entrant, ...]
    seed: bytes
    deals: range
    rotation: int
    conditions: Conditions
    benched: dict[str, Benching] = field(default_factory=dict)
    hanging: frozenset[str] = frozenset()
    """The bots whose `finish` is no longer called."""
    time_limit: TimeLimit | None = None
    measures_luck: bool = False

    def run(self, launcher: Launcher, retry: bool) -> UnitResult:
        began = monotonic()
        result = self._until_it_is_played(launcher, retry)
        result.play_seconds = monotonic() - began
        if self.measures_luck:
            at_random = [entrant.name for entrant in self.entrants if plays_at_random(entrant.identity())]
            result.lucks = [luck_of(at_random, self.setup, game) for game in result.games]
            result.luck_seconds = monotonic() - began - result.play_seconds
        return result

    def _until_it_is_played(self, launcher: Launcher, retry: bool) -> UnitResult:
        try:
            return self._attempt(launcher, retry)
        except _Hoarding as caught:
            return replace(self, benched=self.benched | caught.hoarders)._until_it_is_played(launcher, retry)
        except NeedsAColdStart:
            return self._until_it_is_played(launcher, retry)

    def _attempt(self, launcher: Launcher, retry: bool) -> UnitResult:
        bots = [process_for(entrant, self.setup, self.conditions, launcher, retry) for entrant in self.entrants]
        attempt = new_attempt(self.rotation, hash((self.seed, self.setup, self.deals)) or 1)
        if limit := self.time_limit:
            deadline = Deadline(inf if limit.gives_up_after is None else limit.gives_up_after)
            for bot in bots:
                bot.give_up_at(deadline, limit.allowances[bot.entrant.name])
        with ExitStack() as stack:
            for bot in bots:
                bot.seating = attempt
                stack.callback(bot.stop)
                bot.skips_finish = bot.entrant.name in self.hanging
            try:
                games = self._play(bots)
            except Interference:
                if hoarders := [bot for bot in bots if bot.is_over_its_room()]:
                    raise _Hoarding(hoarders) from None
                raise
        obstacles = {bot.entrant.name: bot.obstacle() for bot in bots if bot.obstacle()}
        return UnitResult(games, {bot.entrant.name: bot.report() for bot in bots}, obstacles)

    def _play(self, bots: list[BotProcess]) -> list[GameRecord]:
        names = [entrant.name for entrant in self.entrants]
        players: dict[str, Player] = dict(zip(names, bots, strict=True))
        players |= {name: Benched(benching) for name, benching in self.benched.items()}
        conduct = TableConduct()
        games: list[GameRecord] = []
        while len(games) < len(self.deals):
            deal = self.deals[len(games)]
            seats = tuple([names[index] for index in seating(len(names), deal, self.rotation)])
            try:
                games.append(play_game(self.setup, self.seed, deal, seats, [players[name] for name in seats]))
            except TimeIsUp:
                if not self.time_limit or self.time_limit.gives_up_after is not None:
                    break
                players[_end_and_blame(bots, players, self.time_limit)] = Benched(LATE)
                continue
            conduct.add(games[-1])
            for name in conduct.by_bot:
                if not isinstance(players[name], Benched) and (benching := conduct.benching(name)):
                    players[name] = Benched(benching)
        return games


def _end_and_blame(bots: list[BotProcess], players: dict[str, Player], limit: TimeLimit) -> str:
    """Gives the one that is furthest over its allowance. The others get new processes, for the same deal."""
    for bot in bots:
        bot.stop()
        if bot.seating:
            bot.seating = new_attempt(bot.seating.rotation, bot.seating.block)
    held = {bot.entrant.name: bot.report().held for bot in bots if players[bot.entrant.name] is bot}
    return max(held, key=lambda name: held[name] - limit.allowances[name])


class LoadResult(NamedTuple):
    """What came of loading a bot."""

    games: list[str]
    error: str = ""
    lineage: tuple[str, ...] = ()
    """For a loose file: the class that plays, then those of the file that it extends."""
    obstacle: str = ""
    """Why it must start cold."""


@dataclass(frozen=True)
class Probe:
    entrants: tuple[Entrant, ...]
    """Just one."""
    conditions: Conditions

    def run(self, launcher: Launcher, retry: bool) -> LoadResult:
        bot = process_for(self.entrants[0], None, self.conditions, launcher, retry)
        bot.seating = new_attempt(0, None)
        try:
            return LoadResult(bot.load(), lineage=bot.lineage, obstacle=bot.obstacle())
        except BotFault as fault:
            return LoadResult([], "\n".join(filter(None, [fault.output, fault.detail])))
        finally:
            bot.stop()


Job = Unit | Probe | Appraisal
