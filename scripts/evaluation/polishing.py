"""The later stages of training ("polishing"), which recompute a game's targets each time the game is used.

If targets are fixed when a game is played, information moves only slowly from the end of a game to its start. That
hardly matters for measuring luck, but it misleads a search about long-term gains.
"""

from typing import NamedTuple

import numpy as np

from arena.engine.evaluation import BATCH_SIZE

from . import self_play
from .fitting import chances_in


class Trajectories(NamedTuple):
    """The states of whole games, concatenated. Each array is indexed by state."""

    rows: np.ndarray
    styles: np.ndarray
    luck: np.ndarray
    """The luck of the step that follows the state."""
    results: np.ndarray
    explored: np.ndarray
    steps_left: np.ndarray


def trajectory_of(played):
    steps = len(played.rows)
    return Trajectories(
        played.rows,
        np.tile(played.styles, (steps, 1, 1)),
        played.values.luck[1:].astype(np.float32),
        np.tile(played.values.reached[-1].astype(np.float32), (steps, 1, 1)),
        np.array(played.explored),
        np.arange(steps, 0, -1),
    )


def play_for_trajectories(game, weights, tables, seeds):
    evaluation = self_play.evaluation_with(game, weights)
    return self_play.join_by_table_size(
        trajectory_of(self_play.play_training_game(evaluation, game, seed, True, tables)) for seed in seeds
    )


def recompute_examples(games, network, td_lambda, result_share=0):
    """Compute targets like `self_play.targets`, but with this network's values and the luck that was recorded.

    `result_share` of each target comes from the game's result instead.
    """
    batches = (games.rows[start : start + BATCH_SIZE] for start in range(0, len(games.rows), BATCH_SIZE))
    values = chances_in(games.styles, np.concatenate([network.strengths(rows) for rows in batches]))
    returns = np.where(games.explored[:, None, None], values, games.results - games.luck)
    # The game's result, without the later luck and without what the later exploratory moves changed.
    adjusted = returns.copy()
    for steps_left in range(2, games.steps_left.max() + 1):
        states = np.flatnonzero(games.steps_left == steps_left)
        now, explored = states[~games.explored[states]], states[games.explored[states]]
        returns[now] = (1 - td_lambda) * values[now + 1] + td_lambda * returns[now + 1] - games.luck[now]
        adjusted[now] = adjusted[now + 1] - games.luck[now]
        adjusted[explored] = adjusted[explored + 1] - (values[explored + 1] - values[explored])
    kept, targets = ~games.explored, returns + result_share * (adjusted - returns)
    return self_play.Examples(games.rows[kept], games.styles[kept], targets[kept])
