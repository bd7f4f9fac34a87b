"""Finds out whether one bot lost through bad luck, and which kinds of move cost it the most."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from arena.analysis.analyzer import GameAnalyzer
from arena.analysis.review import JudgedDecision, judge_decisions, trace_chances
from arena.engine.setup import Setup
from arena.store.records import GameRecord

MIN_HABIT_COST = 0.0005


class Habit(NamedTuple):
    """A kind of move that the bot made where another kind would have been better."""

    played: str
    better: str
    times: float
    cost: float
    """`times` and `cost` are averages per game."""
    worst: tuple[int, int]
    """The game id and the decision number of the costliest case."""


def luck_in_games(analyzer: GameAnalyzer, game: str, ids: Sequence[int], key: str) -> list[float]:
    """Return, for each of those games, what the draws and dice added to the bot's chance of winning."""
    return list(analyzer.analyze(game, ids, partial(_luck, key)))


def _luck(key: str, setup: Setup, game: GameRecord) -> float:
    return float(trace_chances(setup, game).luck[:, game.seats.index(key)].sum())


def find_habits(analyzer: GameAnalyzer, game: str, ids: Sequence[int], key: str) -> list[Habit]:
    """Return the bot's habits in those games, the costliest first."""
    cases = defaultdict(list)
    for number, decisions in zip(ids, analyzer.analyze(game, ids, partial(_decisions, key)), strict=True):
        for decision, _, (played, better, cost, _) in decisions:
            if better is not played:
                cases[type(played).__name__, type(better).__name__].append((cost, (number, decision)))
    habits = [
        Habit(played, better, len(found) / len(ids), sum(cost for cost, _ in found) / len(ids), max(found)[1])
        for (played, better), found in cases.items()
    ]
    return sorted((habit for habit in habits if habit.cost >= MIN_HABIT_COST), key=lambda habit: -habit.cost)


def _decisions(key: str, setup: Setup, game: GameRecord) -> list[JudgedDecision]:
    return judge_decisions(setup, game, [game.seats.index(key)], effort=1)
