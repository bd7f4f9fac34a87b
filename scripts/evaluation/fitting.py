"""Gradient descent on the network's cross-entropy, by Adam (Kingma and Ba, 2015)."""

import numpy as np

from arena.engine.evaluation import OUT, shares
from arena.engine.network import Network, rivals_mean

UNITS = (128, 64, 32)
BATCH = 256
DECAY = 0.05  # Of the weights, in proportion to the learning rate.
SETTLING = 0.002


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


def slopes(network, rows, styles, chances):
    """The gradient, and the mean squared error of the chances."""
    weights = network.weights
    given, first, second, third, by_style = network.layers(rows)
    strengths = (by_style.swapaxes(0, 1) * styles).sum(axis=2)
    errors = shares(np.where(rows[:, :, 0], np.float32(-OUT), strengths)) - chances

    at_output = (errors[:, :, None] * styles / len(rows)).swapaxes(0, 1)
    at_third = at_output @ weights["styles"].T * (third > 0)
    at_second = at_third @ weights["third"].T * (second > 0)
    at_rivals = np.ascontiguousarray(rivals_mean(at_second))
    at_first = (at_second @ weights["own"].T + at_rivals @ weights["rivals"].T) * (first > 0)
    gradient = {
        "first": _summed(given, at_first),
        "own": _summed(first, at_second),
        "rivals": _summed(first, at_rivals),
        "third": _summed(second, at_third),
        "styles": _summed(third, at_output),
        "first bias": at_first.sum(axis=(0, 1)),
        "second bias": at_second.sum(axis=(0, 1)),
        "third bias": at_third.sum(axis=(0, 1)),
    }
    return gradient, float((errors**2).mean())


def _summed(inputs, slopes_at_outputs):
    return inputs.reshape(-1, inputs.shape[2]).T @ slopes_at_outputs.reshape(-1, slopes_at_outputs.shape[2])


class Adam:
    def __init__(self, network):
        self.network, self.steps = network, 0
        self.settled = Network({name: weight.copy() for name, weight in network.weights.items()})
        """A running mean of the weights, which has less of each step's noise."""
        self.means = {name: np.zeros_like(weight) for name, weight in network.weights.items()}
        self.squares = {name: np.zeros_like(weight) for name, weight in network.weights.items()}

    def step(self, gradient, rate):
        self.steps += 1
        size = rate * (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, weight in self.network.weights.items():
            # The small constant keeps the moments of a unit that never fires out of the slow subnormal numbers.
            slope, mean, square = gradient[name] + np.float32(1e-15), self.means[name], self.squares[name]
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            weight -= size * mean / (np.sqrt(square) + 1e-8) + rate * DECAY * weight
            settled = self.settled.weights[name]
            settled += max(SETTLING, 10 / (self.steps + 10)) * (weight - settled)

    def fit(self, tables, steps, rate, rng):
        sizes = np.array([len(lessons.rows) for lessons in tables])
        for table in rng.choice(len(tables), steps, p=sizes / sizes.sum()):
            chosen = rng.integers(sizes[table], size=BATCH)
            gradient, _ = slopes(self.network, *(column[chosen] for column in tables[table]))
            self.step(gradient, rate)
