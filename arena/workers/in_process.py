"""A bot in this very process, with no limits and no confinement, so that a debugger works."""

from arena.engine.state import State
from arena.entrants.program import Program
from arena.plugins import loading
from arena.plugins.bot import Bot
from arena.plugins.limits import Limits
from arena.referee.referee import play_game
from arena.workers.units import Unit, seating


class InProcess:
    """The bot's exceptions pass through."""

    def __init__(self, program: Program, limits: Limits) -> None:
        self.plugin = loading.load(program, limits)
        self._bot: Bot

    def start(self, state: State, seat: int, seed: int) -> None:
        self._bot, self._seat = self.plugin.new_bot(seed), seat
        self._bot.start(state.view(seat))

    def choose(self, state: State) -> int:
        return state._legal_code(self._bot.choose(state.view(self._seat)))

    def finish(self, state: State) -> None:
        self._bot.finish(state.view(self._seat))

    def stop(self) -> None:
        pass


def play_unit(unit: Unit) -> None:
    """The games that `unit.run` plays."""
    bots = [InProcess(program, unit.conditions.limits) for program in unit.programs]
    for deal in unit.deals:
        order = seating(len(bots), deal, unit.rotation)
        names = tuple(unit.programs[index].name for index in order)
        play_game(unit.setup, unit.seed, deal, names, [bots[index] for index in order])
