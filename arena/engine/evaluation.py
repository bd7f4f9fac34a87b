"""Who is ahead in a whole state."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from arena.engine.game import Game
from arena.engine.state import State
from arena.errors import ArenaError, InputError

Array = Any  # A numpy array. Its stubs lose the type in most arithmetic.
OUT = 40.0
"""A gap in strength that leaves no doubt."""
BATCH = 256
"""So many states at a time stay in the processor's cache."""


class Evaluation:
    """A seat's chance of winning is in proportion to the exponential of its strength.

    A seat has a strength for each style that it might play in. The first is the best play that is known.
    """

    styles = 1

    def strengths(self, states: Sequence[State]) -> Array:
        """By state, seat and style, for states of one table that are not over."""
        raise NotImplementedError

    def of_any(self, states: Sequence[State]) -> Array:
        """The same, for states that may be over."""
        found = np.empty((len(states), states[0].players, self.styles), np.float32)
        ongoing = [index for index, state in enumerate(states) if not state.is_over]
        for start in range(0, len(ongoing), BATCH):
            batch = ongoing[start : start + BATCH]
            found[batch] = self.strengths([states[index] for index in batch])
        if len(ongoing) < len(states):
            over = [index for index, state in enumerate(states) if state.is_over]
            found[over] = -OUT * np.array([states[index].ranks for index in over])[:, :, None]
        return found

    def chances(self, states: Sequence[State]) -> Array:
        """By state and seat, under the best play."""
        return shares(self.of_any(states)[:, :, 0])


def shares(strengths: Array) -> Array:
    """Chances of winning, from strengths by state and seat."""
    odds = np.exp(strengths - strengths.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


class _OfAPlugin(Evaluation):
    def __init__(self, game: Game) -> None:
        self._game = game

    def strengths(self, states: Sequence[State]) -> Array:
        try:
            chances = np.array(self._game.evaluate(states), float)
            if chances.shape != (len(states), states[0].players) or not ((chances >= 0) & (chances <= 1)).all():
                raise ValueError("the wrong size or range")
        except Exception as error:
            raise ArenaError(
                f"a bug in a plugin: `evaluate` of {self._game.title} must give, for each state, a chance from 0 "
                f"to 1 for each seat, and led to {error!r:.200}. Mend it, and install it again."
            ) from error
        return np.log(np.maximum(chances, np.exp(-OUT)))[:, :, None]


@cache
def evaluation_of(game: Game) -> Evaluation | None:
    return game._evaluation() or (None if type(game).evaluate is Game.evaluate else _OfAPlugin(game))


def required_evaluation(game: Game) -> Evaluation:
    if (evaluation := evaluation_of(game)) is None:
        raise InputError(f"{game.title} has no evaluation, to say who is ahead. Its plugin needs `evaluate`.")
    return evaluation


def winning_chances(states: Sequence[State]) -> Array:
    """A numpy array, with a row for each state and a column for each seat. Many states at once are quickest."""
    if not isinstance(states, Sequence) or not all(isinstance(state, State) for state in states):
        raise TypeError("winning_chances takes a list of whole states, such as view.sample_states gives")
    if len({(state._setup.game, state.players) for state in states}) > 1:
        raise ValueError("the states must be of one game and one size of table")
    chances = required_evaluation(states[0]._setup.game).chances(states) if states else np.zeros((0, 0))
    return np.where(chances < np.exp(-OUT / 2), 0, chances)
