"""Where one bot's own play, and not its luck, has cost it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from arena.analysis.analyzer import GameAnalyzer
from arena.analysis.review import Decision, chances_in, decisions_in
from arena.engine.setup import Setup
from arena.store.outcomes import Outcomes
from arena.store.records import GameRecord


class Depth(NamedTuple):
    """How many of the latest are looked at."""

    losses: int
    games: int


GLANCE, STUDY = Depth(10, 3), Depth(1000, 100)


class Loss(NamedTuple):
    game: int
    winner: str
    luck: float
    """What the draws and dice added to the bot's chance of winning."""


class Habit(NamedTuple):
    """The kind of move that it made, and the kind that would have been better."""

    played: str
    better: str
    times: float
    cost: float
    """This and `times` are for each game."""
    worst: tuple[int, int]
    """The game and the decision."""


@dataclass(frozen=True)
class Weaknesses:
    losses: list[Loss]
    """The luckiest first. Forfeits are left out."""
    habits: list[Habit]
    """The costliest first."""
    games: int
    """How many the habits were found in."""


def weaknesses(appraiser: GameAnalyzer, game: str, outcomes: Outcomes, bot: str, depth: Depth) -> Weaknesses:
    """`outcomes` are the bot's own."""
    whole = outcomes.of(game).in_schedule_order()
    whole = whole.where(~whole.faults.any(axis=1))
    has_lost = whole.ranks[whole.seats == whole.names.index(bot)] > 1
    lost, latest = whole.ids[has_lost][-depth.losses :].tolist(), whole.ids[-depth.games :].tolist()
    losses = sorted(appraiser.answers(game, lost, partial(_loss, bot)), key=lambda loss: -loss.luck)
    judged = dict(zip(latest, appraiser.answers(game, latest, partial(_decisions, bot)), strict=True))
    return Weaknesses(losses, _habits(judged), len(latest))


def _loss(bot: str, setup: Setup, game: GameRecord) -> Loss:
    luck = chances_in(setup, game).luck[:, game.seats.index(bot)].sum()
    return Loss(game.id, game.seats[game.ranks.index(1)], float(luck))


def _decisions(bot: str, setup: Setup, game: GameRecord) -> list[Decision]:
    return decisions_in(setup, game, [game.seats.index(bot)], effort=1)


def _habits(judged: dict[int, list[Decision]]) -> list[Habit]:
    costs = defaultdict(list)
    for game, decisions in judged.items():
        for number, _, (played, better, cost, _) in decisions:
            if better is not played:
                costs[type(played).__name__, type(better).__name__].append((cost, (game, number)))
    habits = [
        Habit(*kinds, len(own) / len(judged), sum(cost for cost, _ in own) / len(judged), max(own)[1])
        for kinds, own in costs.items()
    ]
    return sorted((habit for habit in habits if habit.cost >= 0.0005), key=lambda habit: -habit.cost)
