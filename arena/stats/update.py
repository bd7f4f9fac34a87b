"""TrueSkill's update, vectorised over many results. A test checks that it equals `trueskill.rate`.

Each array has a column for each result. It has a row for each seat, from first place to last, or a row for each
*gap*, which is one seat's performance minus that of the next seat.
"""

import math
import warnings
from typing import NamedTuple

import numpy as np

from arena.store.outcomes import Array

with warnings.catch_warnings(action="ignore"):  # Python warns of a backslash in one of its docstrings.
    import trueskill

# A bot's skill does not drift, so tau is 0. Capped games are draws, so their probability is above 0.
ENVIRONMENT = trueskill.TrueSkill(tau=0, draw_probability=0.10)
NOISE: float = ENVIRONMENT.beta**2
GAME_SPREAD: float = (2 * NOISE) ** 0.5
"""The standard deviation of the gap between two bots in one game."""
DRAW_MARGIN: float = trueskill.calc_draw_margin(ENVIRONMENT.draw_probability, 2, ENVIRONMENT)
MAX_LEAD = 25.0  # In standard deviations. Not far beyond this, the probability underflows a float.


def cdf(values: Array) -> Array:
    """Return the normal CDF of each value. numpy has no error function."""
    scaled = (values.ravel() / -math.sqrt(2)).tolist()
    return np.fromiter(map(math.erfc, scaled), float, len(scaled)).reshape(values.shape) / 2


def pdf(values: Array) -> Array:
    return np.exp(-values * values / 2) / math.sqrt(2 * math.pi)


def _corrections(lead: Array, margin: Array, drawn: Array) -> tuple[Array, Array]:
    """Return TrueSkill's V and W: how far a result moves a gap's mean, and the fraction of variance it removes."""
    lead = np.clip(lead, -MAX_LEAD, MAX_LEAD)
    v = pdf(lead - margin) / cdf(lead - margin)
    w = v * (v + lead - margin)
    if drawn.any():
        lead, margin = lead[drawn], margin[drawn]
        upper, lower = margin - np.abs(lead), -margin - np.abs(lead)
        chance = cdf(upper) - cdf(lower)
        v[drawn] = np.sign(lead) * (pdf(lower) - pdf(upper)) / chance
        w[drawn] = v[drawn] ** 2 + (upper * pdf(upper) - lower * pdf(lower)) / chance
    return v, w


def worth_of_a_win(gaps: Array, variances: Array) -> Array:
    """Return how much more a win pulls a bot's skill up than a loss does, at two seats.

    `gaps` has the differences in mu, and `variances` has the sums of the two bots' variances.
    """
    spread = np.sqrt(variances + 2 * NOISE)
    leads, margin, never = gaps / spread, DRAW_MARGIN / spread, np.zeros(gaps.shape, bool)
    return (_corrections(leads, margin, never)[0] + _corrections(-leads, margin, never)[0]) / spread


class Evidence(NamedTuple):
    """The derivatives of each result's log-likelihood with respect to its seats' skills."""

    gradients: Array
    """The first derivative. A seat's mu rises by its variance times this."""
    curvature: Array
    """The negated second derivative, for each pair of seats."""


class BatchUpdate:
    """The update is iterative for three or four seats. Each call of `sweep` makes one more iteration."""

    def __init__(self, drawn: Array) -> None:
        self._drawn = drawn
        # Each result's message about each gap, as a precision (pi) and a precision times a mean (tau).
        self._pi, self._tau = np.zeros(drawn.shape), np.zeros(drawn.shape)

    def sweep(self, means: Array, variances: Array) -> Evidence:
        """Run one iteration, given the seats' ratings before their result."""
        gaps, numbers = _Gaps(means, variances + NOISE), range(len(self._drawn))
        for gap in numbers:
            gaps.learn(gap, self._pi[gap], self._tau[gap])
        for gap in numbers:
            pi, tau = self._truncate(gaps, gap)
            gaps.learn(gap, pi - self._pi[gap], tau - self._tau[gap])
            self._pi[gap], self._tau[gap] = pi, tau
        curvature = -self._pi[:, None] * gaps.covariance * self._pi[None, :]
        curvature[numbers, numbers] += self._pi
        return Evidence(_by_seat(self._tau - self._pi * gaps.means), _by_seat(_by_seat(curvature).swapaxes(0, 1)))

    def _truncate(self, gaps: "_Gaps", gap: int) -> tuple[Array, Array]:
        """Return the message that keeps a gap beyond the draw margin, or within it for a draw."""
        pi = 1 / gaps.covariance[gap, gap] - self._pi[gap]
        tau = gaps.means[gap] / gaps.covariance[gap, gap] - self._tau[gap]
        root = np.sqrt(pi)
        v, w = _corrections(tau / root, DRAW_MARGIN * root, self._drawn[gap])
        return pi * w / (1 - w), (tau * w + root * v) / (1 - w)


class _Gaps:
    """The joint normal distribution of the gaps in each result."""

    def __init__(self, means: Array, variances: Array) -> None:
        self.means = means[:-1] - means[1:]
        self.covariance = np.zeros((len(self.means), *self.means.shape))
        for gap in range(len(self.means)):
            self.covariance[gap, gap] = variances[gap] + variances[gap + 1]
            if gap:
                self.covariance[gap, gap - 1] = self.covariance[gap - 1, gap] = -variances[gap]

    def learn(self, gap: int, pi: Array, tau: Array) -> None:
        """Multiply in a message about one gap."""
        shares = self.covariance[gap] / (1 + pi * self.covariance[gap, gap])
        self.means += shares * (tau - pi * self.means[gap])
        self.covariance -= (shares * pi)[:, None] * self.covariance[gap][None, :]


def _by_seat(by_gap: Array) -> Array:
    """Convert values by gap to values by seat. A gap counts for the seat above it, and against the seat below."""
    by_seat = np.zeros((len(by_gap) + 1, *by_gap.shape[1:]))
    by_seat[:-1] = by_gap
    by_seat[1:] -= by_gap
    return by_seat
