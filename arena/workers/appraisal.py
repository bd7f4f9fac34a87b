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


def luck_of(random_bots: Collection[str], setup: Setup, game: GameRecord) -> Any:
    """As `course.luck_of_each_seat` gives it. The bots `random_seats` are known to choose uniformly."""
    # Not at the top, since they load numpy, which a league's workers do without.
    from arena.engine.evaluation import required_evaluation
    from arena.engine.luck_analysis import measure_seat_luck

    seats = [seat for seat, bot in enumerate(game.seats) if bot in random_bots]
    steps = lookahead.replay_with_alternatives(setup, game.seed, game.codes, random_seats=seats)
    return measure_seat_luck(required_evaluation(setup.game), steps, setup.players)
