"""Trains the evaluation network by minimising cross-entropy with Adam (Kingma and Ba, 2015)."""

import numpy as np

from arena.engine.evaluation import DECISIVE_GAP, chances_from_strengths
from arena.engine.network import Network, rivals_mean

UNITS = (128, 64, 32)
BATCH_SIZE = 256
WEIGHT_DECAY = 0.05  # The decay is proportional to the learning rate.
AVERAGING_RATE = 0.002  # The minimum update rate of the running mean of the weights.


def new_network(width, styles, rng):
    def matrix(inputs, outputs, fan_in):
        return rng.normal(0, (2 / fan_in) ** 0.5, (inputs, outputs)).astype(np.float32)

    first, second, third = UNITS
    weights = {
        "first": matrix(width, first, width),
        "own": matrix(first, second, 2 * first),
        "rivals": matrix(first, second, 2 * first),
        "third": matrix(second, third, second),
        "styles": np.tile(matrix(third, 1, 100 * third), styles),
    }
    biases = zip(("first bias", "second bias", "third bias"), UNITS, strict=True)
    return Network(weights | {name: np.zeros(size, np.float32) for name, size in biases})


def compute_gradient(network, rows, styles, chances):
    """Return the gradient of the loss for each weight, and the mean squared error of the predicted chances."""
    weights = network.weights
    inputs, first, second, third, by_style = network.layers(rows)
    strengths = (by_style.swapaxes(0, 1) * styles).sum(axis=2)
    errors = chances_from_strengths(np.where(rows[:, :, 0], np.float32(-DECISIVE_GAP), strengths)) - chances

    output_grad = (errors[:, :, None] * styles / len(rows)).swapaxes(0, 1)
    third_grad = output_grad @ weights["styles"].T * (third > 0)
    second_grad = third_grad @ weights["third"].T * (second > 0)
    rivals_grad = np.ascontiguousarray(rivals_mean(second_grad))
    first_grad = (second_grad @ weights["own"].T + rivals_grad @ weights["rivals"].T) * (first > 0)
    gradient = {
        "first": _weight_gradient(inputs, first_grad),
        "own": _weight_gradient(first, second_grad),
        "rivals": _weight_gradient(first, rivals_grad),
        "third": _weight_gradient(second, third_grad),
        "styles": _weight_gradient(third, output_grad),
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
