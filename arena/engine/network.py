"""The neural network that evaluates states of the built-in games. scripts/train_evaluation.py trains it.

The input is a row of features for each seat. Every row goes through the same layers, so a network serves any
table size and favours no seat. The second layer also receives the mean of the other seats' first-layer units. There
is one output for each place and style of play.
"""

from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

import numpy as np

from arena.engine.encoding import ONE
from arena.engine.evaluation import Evaluation
from arena.engine.places import IMPOSSIBLE, Array
from arena.engine.state import State

WEIGHTS_FILES = {2: "evaluation-2.npz", 3: "evaluation-3-4.npz", 4: "evaluation-3-4.npz"}
"""The network for each table size. Two seats have their own, so that larger tables take nothing from it."""
STYLES = 4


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

    def digest(self) -> str:
        return sha256(b"".join(weight.tobytes() for weight in self.weights.values())).hexdigest()[:12]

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
        return [inputs, first, second, third, third @ weights["outputs"]]

    def strengths(self, rows: Array) -> Array:
        """Return strengths indexed [state, seat, place, style]."""
        return strengths_from_outputs(self.layers(rows)[-1], rows)


def strengths_from_outputs(outputs: Array, rows: Array) -> Array:
    """Arrange the last layer as strengths. A place with no output has a strength of 0. The last never needs one."""
    states, players = rows.shape[:2]
    by_place = outputs.swapaxes(0, 1).reshape(states, players, -1, STYLES)[:, :, : players - 1]
    strengths = np.zeros((states, players, players, STYLES), outputs.dtype)
    strengths[:, :, : by_place.shape[2]] = by_place
    # A seat that is out has a fixed place. Its first feature is 4 if it fell first, 3 if it fell second, and so on.
    state, seat = rows[:, :, 0].nonzero()
    strengths[state, seat] = IMPOSSIBLE
    strengths[state, seat, rows[state, seat, 0] + players - 5] = 0
    return strengths


def _relu(sums: Array, bias: Array) -> Array:
    sums += bias
    return np.maximum(sums, 0, out=sums)


class NetworkEvaluation(Evaluation):
    styles = STYLES

    def __init__(self, extract_features: Callable[[list[Any]], bytes], networks: Mapping[int, Network]) -> None:
        """`networks` has the network for each table size."""
        self.extract_features, self.networks = extract_features, networks
        self._versions = {players: network.digest() for players, network in networks.items()}

    def version(self, players: int) -> str:
        return self._versions[players]

    def rows(self, states: Sequence[State]) -> Array:
        """Return the network's input, indexed [state, seat, feature]."""
        features = self.extract_features(list(states))
        return np.frombuffer(features, np.uint8).reshape(len(states), states[0].players, -1)

    def strengths(self, states: Sequence[State]) -> Array:
        return self.networks[states[0].players].strengths(self.rows(states))
