"""A bot in this very process, with no limits and no confinement, so that a debugger works."""

from time import process_time

from arena.engine import codec
from arena.engine.moves import Move
from arena.engine.view import View
from arena.entrants.entrant import Entrant, PythonEntrant
from arena.plugins.bot import Bot
from arena.plugins.clock import CLOCK, NO_BANK
from arena.plugins.limits import Limits
from arena.referee import randomness
from arena.referee.players import Player
from arena.referee.referee import play_game
from arena.workers.units import Unit, seating


class InProcess(Player):
    """The bot's exceptions pass through."""

    def __init__(self, entrant: Entrant, limits: Limits) -> None:
        assert isinstance(entrant, PythonEntrant)
        self._plugin = randomness.load_seeded(entrant, limits)
        self._bot: Bot
        self._bank = NO_BANK

    def start(self, view: View, seed: int) -> None:
        CLOCK.begin(self._plugin.limits.start_seconds)
        self._bank = self._plugin.limits.game_seconds or NO_BANK
        self._bot = self._plugin.new_bot(seed)
        self._bot.start(view)

    def choose(self, view: View) -> Move:
        """Only CPU time draws on the bank here, so a stop at a breakpoint costs the later moves nothing."""
        CLOCK.begin(self._plugin.limits.move_seconds, self._bank)
        began, answer = process_time(), self._bot.choose(view)
        self._bank = max(self._bank - (process_time() - began), 0.0)
        return codec.legal_move(view, answer)

    def finish(self, view: View) -> None:
        CLOCK.begin(self._plugin.limits.move_seconds)
        self._bot.finish(view)


def play_unit(unit: Unit) -> None:
    """The games that `unit.run` plays."""
    bots = [InProcess(entrant, unit.conditions.limits) for entrant in unit.entrants]
    for deal in unit.deals:
        order = seating(len(bots), deal, unit.rotation)
        names = tuple(unit.entrants[index].name for index in order)
        play_game(unit.setup, unit.seed, deal, names, [bots[index] for index in order])
