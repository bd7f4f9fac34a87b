"""Estimates each seat's chance of each place from a full game state, hidden cards included."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from arena.engine import places
from arena.engine.game import Game
from arena.engine.places import Array
from arena.engine.state import State
from arena.errors import ArenaError, InputError

BATCH_SIZE = 256
"""The number of states to evaluate together. A batch of this size fits in the CPU cache."""
NEGLIGIBLE_CHANCE = 1e-9


class Evaluation:
    """The base class of evaluations. It gives each seat a strength for each place, as places.py explains.

    A seat has one such set of strengths for each style of play, such as greedy or random. Style 0 is the best
    known play.
    """

    styles = 1
    luck_samples = 50
    """About how many outcomes are sampled to measure the luck of a step that decides the game."""

    def strengths(self, states: Sequence[State]) -> Array:
        """Return strengths indexed [state, seat, place, style]. The states have one table size. None is over."""
        raise NotImplementedError

    def version(self, players: int) -> str:
        """Return a name that changes whenever the evaluation of that table size does. It is stored with luck."""
        raise NotImplementedError

    def strengths_of_any(self, states: Sequence[State]) -> Array:
        """Return the same as `strengths`, but also accept states that are over."""
        ongoing = [index for index, state in enumerate(states) if not state.is_over]
        if len(ongoing) == len(states) <= BATCH_SIZE:
            return self.strengths(states).astype(np.float32, copy=False)
        players = states[0].players
        result = np.empty((len(states), players, players, self.styles), np.float32)
        for start in range(0, len(ongoing), BATCH_SIZE):
            batch = ongoing[start : start + BATCH_SIZE]
            result[batch] = self.strengths([states[index] for index in batch])
        if len(ongoing) < len(states):
            over = {index: ranks for index, state in enumerate(states) if (ranks := state.ranks)}
            result[list(over)] = places.strengths_from_ranks(list(over.values()))[..., None]
        return result

    def place_chances(self, states: Sequence[State]) -> Array:
        """Return the chances indexed [state, seat, place], if every seat plays in the best style."""
        return best_play_chances(self.strengths_of_any(states))

    def chances(self, states: Sequence[State]) -> Array:
        """Return the chances of first place, indexed [state, seat]."""
        return self.place_chances(states)[:, :, 0]

    def scores(self, states: Sequence[State]) -> Array:
        """Return the expected scores, indexed [state, seat]. With two seats, they are the chances of winning."""
        return places.expected_scores(self.place_chances(states))


def best_play_chances(strengths: Array) -> Array:
    """Turn the result of `Evaluation.strengths` into chances indexed [state, seat, place], for the best style."""
    return places.place_chances(strengths[..., 0])


class _PluginEvaluation(Evaluation):
    """Adapts the `Game.evaluate` method of a plugin, and validates its result."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def version(self, players: int) -> str:
        return str(self._game.evaluation_version)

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
        return places.strengths_from_winning_chances(chances)[..., None]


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
    return _checked_place_chances(states, "winning_chances")[:, :, 0]


def expected_ranks(states: Sequence[State]) -> Array:
    """Return each seat's expected place, with 1 for the best, in the same shape as `winning_chances`.

    Seats that share a rank get the mean of the places that they cover, so a tie for first and second is 1.5.
    """
    chances = _checked_place_chances(states, "expected_ranks")
    return chances @ np.arange(1, chances.shape[2] + 1)


def _checked_place_chances(states: Sequence[State], caller: str) -> Array:
    if not isinstance(states, Sequence) or not all(isinstance(state, State) for state in states):
        raise TypeError(f"{caller} expects a list of State objects, such as view.sample_states() returns")
    if len({(state._setup.game, state.players) for state in states}) > 1:
        raise ValueError(f"{caller} expects states that all have the same game and number of players")
    chances = required_evaluation(states[0]._setup.game).place_chances(states) if states else np.zeros((0, 0, 1))
    return np.where(chances < NEGLIGIBLE_CHANCE, 0, np.where(chances > 1 - NEGLIGIBLE_CHANCE, 1, chances))
