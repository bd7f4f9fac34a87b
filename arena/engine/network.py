"""The neural network that evaluates states of the built-in games. scripts/train_evaluation.py trains it.

The input is a row of features for each seat. Every row goes through the same layers, so one network serves any
table size and favours no seat. The second layer also receives the mean of the other seats' first-layer units. There
is one output for each style of play.
"""

from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

import numpy as np

from arena.engine.encoding import ONE
from arena.engine.evaluation import DECISIVE_GAP, Array, Evaluation
from arena.engine.state import State

WEIGHTS_FILE = "evaluation.npz"


def rivals_mean(units: Array) -> Array:
    """Return, for each seat, the mean of the other seats' units. `units` is indexed [seat, state, unit]."""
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
        half_precision: dict[str, Any] = {name: weight.astype(np.float16) for name, weight in self.weights.items()}
        np.savez_compressed(path, **half_precision)

    def layers(self, rows: Array) -> list[Array]:
        """Return the activations of each layer, from the input to the output.

        `rows` is indexed [state, seat, feature], and each layer is indexed [seat, state, unit].
        """
        weights = self.weights
        inputs = rows.swapaxes(0, 1).astype(np.float32, order="C")
        inputs *= np.float32(1 / ONE)
        first = _relu(inputs @ weights["first"], weights["first bias"])
        joint = first @ weights["own"]
        joint += rivals_mean(first @ weights["rivals"])
        second = _relu(joint, weights["second bias"])
        third = _relu(second @ weights["third"], weights["third bias"])
        return [inputs, first, second, third, third @ weights["styles"]]

    def strengths(self, rows: Array) -> Array:
        """Return strengths indexed [state, seat, style]. The first feature is non-zero for a seat that is out."""
        strengths, fallen = self.layers(rows)[-1].swapaxes(0, 1), rows[:, :, :1]
        return np.where(fallen, -DECISIVE_GAP * fallen.astype(np.float32), strengths)


def _relu(sums: Array, bias: Array) -> Array:
    sums += bias
    return np.maximum(sums, 0, out=sums)


class NetworkEvaluation(Evaluation):
    def __init__(self, extract_features: Callable[[list[Any]], bytes], network: Network) -> None:
        self.extract_features, self.network = extract_features, network
        self.styles = network.weights["styles"].shape[1]
        self.version = sha256(b"".join(weight.tobytes() for weight in network.weights.values())).hexdigest()[:12]

    def rows(self, states: Sequence[State]) -> Array:
        """Return the network's input, indexed [state, seat, feature]."""
        features = self.extract_features(list(states))
        return np.frombuffer(features, np.uint8).reshape(len(states), states[0].players, -1)

    def strengths(self, states: Sequence[State]) -> Array:
        return self.network.strengths(self.rows(states))
