"""The jobs that a worker does: a unit of games, or asking a bot which games it plays."""

from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from typing import NamedTuple

from arena.games.game import Setup
from arena.plugins.program import Program
from arena.results.conduct import Conduct
from arena.results.records import UnitResult
from arena.runner.benching import Benched
from arena.runner.launcher import Launcher
from arena.runner.players import Conditions, isolate
from arena.runner.process import BotFault
from arena.runner.referee import Player, play_game


@cache
def _orders(players: int) -> list[tuple[int, ...]]:
    return [(0, *rest) for rest in permutations(range(1, players))]


def seating(players: int, deal: int, rotation: int) -> tuple[int, ...]:
    """Which of a table's bots sits in each seat. The order round the table changes from deal to deal."""
    orders = _orders(players)
    order = orders[(deal - 1) % len(orders)]
    return order[rotation:] + order[:rotation]


@dataclass(frozen=True)
class Unit:
    """One rotation of a block of deals, in fresh processes: no process meets a deal twice."""

    setup: Setup
    programs: tuple[Program, ...]
    seed: bytes
    deals: range
    rotation: int
    conditions: Conditions
    benched: tuple[str, ...] = ()
    """For each program, the kind of fault that it is benched for, or ""."""

    def run(self, launcher: Launcher, retry: bool) -> UnitResult:
        bots = [isolate(program, self.conditions, launcher, retry) for program in self.programs]
        players: list[Player] = [*bots]
        for index, kind in enumerate(self.benched):
            if kind:
                players[index] = Benched(kind)
        conduct = [Conduct() for _ in bots]
        result = UnitResult()
        with ExitStack() as stack:
            for bot in bots:
                stack.callback(bot.stop)
            for deal in self.deals:
                order = seating(len(bots), deal, self.rotation)
                names = tuple([self.programs[index].name for index in order])
                game = play_game(self.setup, self.seed, deal, names, [players[index] for index in order])
                result.games.append(game)
                kinds = {fault.seat: fault.kind for fault in game.faults}
                for seat, index in enumerate(order):
                    conduct[index].add(kinds.get(seat))
                    if conduct[index].is_benched:
                        players[index] = Benched(conduct[index].last_kind)
        result.reports = {bot.program.name: bot.report() for bot in bots}
        return result


class Claim(NamedTuple):
    games: list[str]
    error: str = ""
    class_name: str = ""


@dataclass(frozen=True)
class Probe:
    programs: tuple[Program, ...]
    """Just one."""
    conditions: Conditions

    def run(self, launcher: Launcher, retry: bool) -> Claim:
        bot = isolate(self.programs[0], self.conditions, launcher, retry)
        try:
            return Claim(bot.load(), class_name=bot.class_name)
        except BotFault as fault:
            return Claim([], "\n".join(filter(None, [fault.output, fault.detail])))
        finally:
            bot.stop()


Job = Unit | Probe
