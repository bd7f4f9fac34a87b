"""Estimates each seat's chance of winning from a full game state, hidden cards included."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from arena.engine.game import Game
from arena.engine.state import State
from arena.errors import ArenaError, InputError

Array = Any  # A numpy array. The numpy type stubs lose the type in most arithmetic.
DECISIVE_GAP = 40.0
"""A difference in strength at which the weaker seat has practically no chance."""
BATCH_SIZE = 256
"""The number of states to evaluate together. A batch of this size fits in the CPU cache."""


class Evaluation:
    """The base class of evaluations. A seat's chance of winning is proportional to exp(strength).

    A seat has one strength for each style of play, such as greedy or random. Style 0 is the best known play.
    """

    styles = 1
    version = ""
    """It is stored with each game's luck, and changes whenever the evaluation does."""
    luck_samples = 50
    """About how many outcomes are sampled to measure the luck of a step that decides the game."""

    def strengths(self, states: Sequence[State]) -> Array:
        """Return strengths indexed [state, seat, style]. The states have one table size, and none is over."""
        raise NotImplementedError

    def strengths_of_any(self, states: Sequence[State]) -> Array:
        """Return the same as `strengths`, but also accept states that are over."""
        ongoing = [index for index, state in enumerate(states) if not state.is_over]
        if len(ongoing) == len(states) <= BATCH_SIZE:
            return self.strengths(states).astype(np.float32, copy=False)
        result = np.empty((len(states), states[0].players, self.styles), np.float32)
        for start in range(0, len(ongoing), BATCH_SIZE):
            batch = ongoing[start : start + BATCH_SIZE]
            result[batch] = self.strengths([states[index] for index in batch])
        if len(ongoing) < len(states):
            over = [index for index, state in enumerate(states) if state.is_over]
            result[over] = -DECISIVE_GAP * np.array([states[index].ranks for index in over])[:, :, None]
        return result

    def chances(self, states: Sequence[State]) -> Array:
        """Return the chances of winning, indexed [state, seat], if every seat plays in the best style."""
        return chances_from_strengths(self.strengths_of_any(states)[:, :, 0])


def chances_from_strengths(strengths: Array) -> Array:
    """Turn strengths indexed [state, seat] into chances of winning, with a softmax over the seats."""
    odds = np.exp(strengths - strengths.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


class _PluginEvaluation(Evaluation):
    """Adapts the `Game.evaluate` method of a plugin, and validates its result."""

    def __init__(self, game: Game) -> None:
        self._game, self.version = game, str(game.evaluation_version)

    def strengths(self, states: Sequence[State]) -> Array:
        try:
            chances = np.array(self._game.evaluate(states), float)
            if chances.shape != (len(states), states[0].players) or not ((chances >= 0) & (chances <= 1)).all():
                raise ValueError("the result has the wrong shape, or a value outside 0 to 1")
        except Exception as error:
            raise ArenaError(
                f"a bug in a plugin: `evaluate` of {self._game.title} must give, for each state, a chance from 0 "
                f"to 1 for each seat, but the call failed: {error!r:.200}. Fix it, and install it again."
            ) from error
        return np.log(np.maximum(chances, np.exp(-DECISIVE_GAP)))[:, :, None]


@cache
def evaluation_of(game: Game) -> Evaluation | None:
    if evaluation := game._evaluation():
        return evaluation
    return None if type(game).evaluate is Game.evaluate else _PluginEvaluation(game)


def required_evaluation(game: Game) -> Evaluation:
    if (evaluation := evaluation_of(game)) is None:
        raise InputError(f"{game.title} has no evaluation to estimate who is ahead. Its plugin needs `evaluate`.")
    return evaluation


def winning_chances(states: Sequence[State]) -> Array:
    """Return each seat's chance of winning, as a numpy array with a row for each state and a column for each seat.

    One call with many states is much faster than many calls.
    """
    if not isinstance(states, Sequence) or not all(isinstance(state, State) for state in states):
        raise TypeError("winning_chances expects a list of State objects, such as view.sample_states() returns")
    if len({(state._setup.game, state.players) for state in states}) > 1:
        raise ValueError("winning_chances expects states that all have the same game and number of players")
    chances = required_evaluation(states[0]._setup.game).chances(states) if states else np.zeros((0, 0))
    return np.where(chances < np.exp(-DECISIVE_GAP / 2), 0, chances)
