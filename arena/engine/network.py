"""The network behind the evaluations of arena's own games. scripts/train_evaluation.py finds its weights.

Every seat's row goes through the same layers, so one network serves any table and favours no seat. After the
first layer, a seat also gets the mean of its rivals' units. There is an output for each style of play.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from arena.engine.evaluation import OUT, Array, Evaluation
from arena.engine.sheet import ONE
from arena.engine.state import State

WEIGHTS = "evaluation.npz"


def rivals_mean(units: Array) -> Array:
    """Of an array by seat, state and unit."""
    players = len(units)
    return units[::-1] if players == 2 else (units.sum(axis=0) - units) / np.float32(players - 1)


class Network:
    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = weights

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls({name: stored[name].astype(np.float32) for name in stored})

    def save(self, path: Path) -> None:
        halved: dict[str, Any] = {name: weight.astype(np.float16) for name, weight in self.weights.items()}
        np.savez_compressed(path, **halved)

    def layers(self, rows: Array) -> list[Array]:
        """From the input to the output. `rows` are by state and seat, and these by seat and state."""
        weights = self.weights
        given = rows.swapaxes(0, 1).astype(np.float32, order="C")
        given *= np.float32(1 / ONE)
        first = _rectified(given @ weights["first"], weights["first bias"])
        joint = first @ weights["own"]
        joint += rivals_mean(first @ weights["rivals"])
        second = _rectified(joint, weights["second bias"])
        third = _rectified(second @ weights["third"], weights["third bias"])
        return [given, first, second, third, third @ weights["styles"]]

    def strengths(self, rows: Array) -> Array:
        """By state, seat and style."""
        strengths, fell = self.layers(rows)[-1].swapaxes(0, 1), rows[:, :, :1]
        return np.where(fell, -OUT * fell.astype(np.float32), strengths)


def _rectified(sums: Array, bias: Array) -> Array:
    sums += bias
    return np.maximum(sums, 0, out=sums)


class NetworkEvaluation(Evaluation):
    def __init__(self, describe: Callable[[list[Any]], bytes], network: Network) -> None:
        self.describe, self.network = describe, network
        self.styles = network.weights["styles"].shape[1]

    def rows(self, states: Sequence[State]) -> Array:
        """By state and seat."""
        return np.frombuffer(self.describe(list(states)), np.uint8).reshape(len(states), states[0].players, -1)

    def strengths(self, states: Sequence[State]) -> Array:
        return self.network.strengths(self.rows(states))
