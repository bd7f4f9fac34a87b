"""The second stage of training, in which a game's targets are worked out anew whenever it is learnt from.

Targets that are fixed when a game is played carry news from its end to its start only slowly. That hardly
matters for measuring luck, but it misleads a search about what pays in the long run.
"""

from typing import NamedTuple

import numpy as np

from arena.engine.evaluation import BATCH
from arena.engine.network import Network, NetworkEvaluation

from . import self_play

HOW_OFTEN = (0.55, 0.2, 0.15, 0.1)
TRACE = 0.8


class Stories(NamedTuple):
    """Whole games, end to end. Each is by state."""

    rows: np.ndarray
    styles: np.ndarray
    luck: np.ndarray
    """Of the step that follows."""
    results: np.ndarray
    explored: np.ndarray
    steps_left: np.ndarray


def story_of(played):
    steps = len(played.rows)
    return Stories(
        played.rows,
        np.tile(played.styles, (steps, 1, 1)),
        played.course.luck[1:].astype(np.float32),
        np.tile(played.course.reached[-1].astype(np.float32), (steps, 1)),
        np.array(played.explored),
        np.arange(steps, 0, -1),
    )


def stories_of(game, weights, seeds):
    evaluation = NetworkEvaluation(self_play.features_of(game).describe, Network(weights))
    return self_play.by_table(
        story_of(self_play.new_game(evaluation, game, seed, True, HOW_OFTEN)) for seed in seeds
    )


def lessons_in(stories, network):
    """As `self_play.targets` has them, but with this network's values, and the luck as it was measured."""
    batches = (stories.rows[start : start + BATCH] for start in range(0, len(stories.rows), BATCH))
    values = self_play.chances_in(stories.styles, np.concatenate([network.strengths(rows) for rows in batches]))
    returns = np.where(stories.explored[:, None], values, stories.results - stories.luck)
    for steps_left in range(2, stories.steps_left.max() + 1):
        now = np.flatnonzero((stories.steps_left == steps_left) & ~stories.explored)
        returns[now] = (1 - TRACE) * values[now + 1] + TRACE * returns[now + 1] - stories.luck[now]
    kept = ~stories.explored
    return self_play.Lessons(stories.rows[kept], stories.styles[kept], returns[kept])
