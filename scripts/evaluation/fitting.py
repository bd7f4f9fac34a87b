"""Trains the evaluation network by minimising cross-entropy with Adam (Kingma and Ba, 2015)."""

import numpy as np

from arena.engine.network import STYLES, Network, rivals_mean, strengths_from_outputs
from arena.engine.places import place_chances

UNITS = (128, 64, 32)
BATCH_SIZE = 256
WEIGHT_DECAY = 0.05  # The decay is proportional to the learning rate.
FIRST_PLACE_MULTIPLES = (1.5, 1.0, 0.5)  # For the first, second and third place.
AVERAGING_RATE = 0.002  # The minimum update rate of the running mean of the weights.


def new_network(width, rng):
    """Return a network with random weights, and outputs for first place alone."""

    def matrix(inputs, outputs, fan_in):
        return rng.normal(0, (2 / fan_in) ** 0.5, (inputs, outputs)).astype(np.float32)

    first, second, third = UNITS
    weights = {
        "first": matrix(width, first, width),
        "own": matrix(first, second, 2 * first),
        "rivals": matrix(first, second, 2 * first),
        "third": matrix(second, third, second),
        "outputs": np.tile(matrix(third, 1, 100 * third), STYLES),
    }
    biases = zip(("first bias", "second bias", "third bias"), UNITS, strict=True)
    return Network(weights | {name: np.zeros(size, np.float32) for name, size in biases})


def with_every_place(network):
    """Give the network outputs for three places. Each starts as a multiple of its output for first place."""
    outputs = np.hstack([factor * network.weights["outputs"] for factor in FIRST_PLACE_MULTIPLES])
    return Network(network.weights | {"outputs": outputs})


def chances_in(styles, strengths):
    """Return chances indexed [state, seat, place], if each seat plays its own mixture of styles."""
    return place_chances((strengths @ styles[..., None])[..., 0]).astype(strengths.dtype)


def compute_gradient(network, rows, styles, chances):
    """Return the gradient of the loss for each weight, and the mean squared error of the predicted chances."""
    weights = network.weights
    inputs, first, second, third, outputs = network.layers(rows)
    errors = chances_in(styles, strengths_from_outputs(outputs, rows)) - chances

    places = min(rows.shape[1] - 1, outputs.shape[2] // STYLES)  # The other places have no output.
    by_output = errors[:, :, :places, None] * styles[:, :, None] / len(rows)
    output_grad = np.zeros_like(outputs)
    output_grad[:, :, : places * STYLES] = by_output.reshape(*rows.shape[:2], -1).swapaxes(0, 1)
    output_grad[np.abs(output_grad) < 1e-12] = 0  # Subnormal floats are slow.
    third_grad = output_grad @ weights["outputs"].T * (third > 0)
    second_grad = third_grad @ weights["third"].T * (second > 0)
    rivals_grad = np.ascontiguousarray(rivals_mean(second_grad))
    first_grad = (second_grad @ weights["own"].T + rivals_grad @ weights["rivals"].T) * (first > 0)
    gradient = {
        "first": _weight_gradient(inputs, first_grad),
        "own": _weight_gradient(first, second_grad),
        "rivals": _weight_gradient(first, rivals_grad),
        "third": _weight_gradient(second, third_grad),
        "outputs": _weight_gradient(third, output_grad),
        "first bias": first_grad.sum(axis=(0, 1)),
        "second bias": second_grad.sum(axis=(0, 1)),
        "third bias": third_grad.sum(axis=(0, 1)),
    }
    return gradient, float((errors**2).mean())


def _weight_gradient(inputs, output_gradients):
    return inputs.reshape(-1, inputs.shape[2]).T @ output_gradients.reshape(-1, output_gradients.shape[2])


class Adam:
    def __init__(self, network):
        self.network, self.steps = network, 0
        self.averaged = Network({name: weight.copy() for name, weight in network.weights.items()})
        """A running mean of the weights, which is less noisy than the latest weights."""
        self.means = {name: np.zeros_like(weight) for name, weight in network.weights.items()}
        self.squares = {name: np.zeros_like(weight) for name, weight in network.weights.items()}

    def step(self, gradient, rate):
        self.steps += 1
        size = rate * (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, weight in self.network.weights.items():
            # The small constant keeps a dead unit's moments from becoming subnormal floats, which are slow.
            grad, mean, square = gradient[name] + np.float32(1e-15), self.means[name], self.squares[name]
            mean += 0.1 * (grad - mean)
            square += 0.001 * (grad * grad - square)
            weight -= size * mean / (np.sqrt(square) + 1e-8) + rate * WEIGHT_DECAY * weight
            averaged = self.averaged.weights[name]
            averaged += max(AVERAGING_RATE, 10 / (self.steps + 10)) * (weight - averaged)

    def fit(self, datasets, steps, rate, rng):
        """Take `steps` steps on random batches. Each item of `datasets` has the examples of one table size."""
        sizes = np.array([len(examples.rows) for examples in datasets])
        for dataset in rng.choice(len(datasets), steps, p=sizes / sizes.sum()):
            chosen = rng.integers(sizes[dataset], size=BATCH_SIZE)
            gradient, _ = compute_gradient(self.network, *(column[chosen] for column in datasets[dataset]))
            self.step(gradient, rate)
