"""The job of going through games that have been played, with the evaluation. No bot runs in it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from arena.engine import lookahead
from arena.engine.setup import Setup
from arena.store.records import GameRecord


@dataclass(frozen=True)
class AnalysisJob:
    setup: Setup
    games: Sequence[GameRecord]
    question: Callable[[Setup, GameRecord], Any]
    """Asked of each game. It must be a module's function, or a `partial` of one, to reach a worker."""
    entrants: tuple[Any, ...] = ()

    def run(self, launcher: object = None, retry: bool = False, journal: object = None) -> list[Any]:
        return [self.question(self.setup, game) for game in self.games]


def luck_of(at_random: Collection[str], setup: Setup, game: GameRecord) -> Any:
    """As `course.luck_of_each_seat` gives it. The bots `at_random` are known to choose uniformly."""
    # Not at the top, since they load numpy, which a league's workers do without.
    from arena.engine.course import luck_of_each_seat
    from arena.engine.evaluation import required_evaluation

    seats = [seat for seat, bot in enumerate(game.seats) if bot in at_random]
    steps = lookahead.steps(setup, game.seed, game.codes, at_random=seats)
    return luck_of_each_seat(required_evaluation(setup.game), steps, setup.players)
