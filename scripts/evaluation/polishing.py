"""The second stage of training ("polishing"), which recomputes a game's targets each time the game is used.

If targets are fixed when a game is played, information moves only slowly from the end of a game to its start. That
hardly matters for measuring luck, but it misleads a search about long-term gains.
"""

from typing import NamedTuple

import numpy as np

from arena.engine.evaluation import BATCH_SIZE
from arena.engine.network import Network, NetworkEvaluation

from . import self_play

STYLE_SHARES = (0.55, 0.2, 0.15, 0.1)
TD_LAMBDA = 0.8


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
        np.tile(played.values.reached[-1].astype(np.float32), (steps, 1)),
        np.array(played.explored),
        np.arange(steps, 0, -1),
    )


def play_for_trajectories(game, weights, seeds):
    evaluation = NetworkEvaluation(self_play.features_module(game).extract_features, Network(weights))
    return self_play.join_by_table_size(
        trajectory_of(self_play.play_training_game(evaluation, game, seed, True, STYLE_SHARES)) for seed in seeds
    )


def recompute_examples(games, network):
    """Compute targets like `self_play.targets`, but with this network's values and the luck that was recorded."""
    batches = (games.rows[start : start + BATCH_SIZE] for start in range(0, len(games.rows), BATCH_SIZE))
    values = self_play.chances_in(games.styles, np.concatenate([network.strengths(rows) for rows in batches]))
    returns = np.where(games.explored[:, None], values, games.results - games.luck)
    for steps_left in range(2, games.steps_left.max() + 1):
        now = np.flatnonzero((games.steps_left == steps_left) & ~games.explored)
        returns[now] = (1 - TD_LAMBDA) * values[now + 1] + TD_LAMBDA * returns[now + 1] - games.luck[now]
    kept = ~games.explored
    return self_play.Examples(games.rows[kept], games.styles[kept], returns[kept])
