"""Finds out whether one bot lost through bad luck, and which kinds of move cost it the most."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from arena.analysis.analyzer import GameAnalyzer
from arena.analysis.review import judge_decisions, trace_chances
from arena.engine.places import expected_scores
from arena.engine.setup import Setup
from arena.store.records import GameRecord

MIN_HABIT_COST = 0.0005


class Mistake(NamedTuple):
    """One decision at which another move gave a better expected score."""

    cost: float
    game: int
    decision: int
    kinds: tuple[str, str]
    """The classes of the played move and of the better move."""
    played: str
    better: str
    played_in_words: str
    better_in_words: str


class Habit(NamedTuple):
    """The mistakes in which the bot made one kind of move, and one kind was better. The two may be the same."""

    times: float
    cost: float
    """`times` and `cost` are averages per game."""
    worst: Mistake


def luck_in_games(analyzer: GameAnalyzer, game: str, ids: Sequence[int], key: str) -> list[float]:
    """Return, for each of those games, what the draws and dice added to the bot's expected score."""
    return list(analyzer.analyze(game, ids, partial(_luck, key)))


def _luck(key: str, setup: Setup, game: GameRecord) -> float:
    return float(expected_scores(trace_chances(setup, game).luck)[:, game.seats.index(key)].sum())


def find_habits(analyzer: GameAnalyzer, game: str, ids: Sequence[int], key: str) -> list[Habit]:
    """Return the bot's habits in those games, the costliest first."""
    by_kinds = defaultdict(list)
    for mistakes in analyzer.analyze(game, ids, partial(_mistakes, key)):
        for mistake in mistakes:
            by_kinds[mistake.kinds].append(mistake)
    habits = [
        Habit(len(found) / len(ids), sum(mistake.cost for mistake in found) / len(ids), max(found))
        for found in by_kinds.values()
    ]
    return sorted((habit for habit in habits if habit.cost >= MIN_HABIT_COST), key=lambda habit: -habit.cost)


def _mistakes(key: str, setup: Setup, game: GameRecord) -> list[Mistake]:
    return [
        Mistake(
            cost=cost,
            game=game.id,
            decision=number,
            kinds=(type(played).__name__, type(better).__name__),
            played=str(played),
            better=str(better),
            played_in_words=setup.game.describe_move(played, game.seats),
            better_in_words=setup.game.describe_move(better, game.seats),
        )
        for number, _, (played, better, cost, _) in judge_decisions(setup, game, [game.seats.index(key)], effort=1)
        if better is not played
    ]
