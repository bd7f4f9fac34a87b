"""Converged TrueSkill ratings: those at which rating any one game again would change nothing.

This is the method of Dangauthier, Herbrich, Minka and Graepel, "TrueSkill Through Time" (2007), for skills that do
not drift. Each game sends its bots a message, which is removed and recalculated until no message changes. Equal
results send equal messages, so each is calculated once. Message passing moves the means very slowly when bots have
many games, so the means take Newton steps to the same fixed point.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena.stats.distinct import DistinctResults, count_distinct
from arena.stats.update import ENVIRONMENT, NOISE, BatchUpdate, cdf, pdf
from arena.store.outcomes import Array, Outcomes

PRIOR_MU: float = ENVIRONMENT.mu
PRIOR_PRECISION: float = ENVIRONMENT.sigma**-2
GAME_SPREAD: float = (2 * NOISE) ** 0.5
"""The standard deviation of the gap between two bots in one game."""
TOLERANCE = 1e-6
MAX_STEP = 2 * GAME_SPREAD
MAX_PASSES = 500

Rating = list[float]
"""A rating is [mu, variance]."""


def conservative_rating(rating: Rating) -> float:
    return float(rating[0] - 3 * rating[1] ** 0.5)


class Prior(NamedTuple):
    """The distribution of the skills before some games are added."""

    mu: Array
    precision: Array
    """The precision of each skill on its own."""
    information: Array

    @classmethod
    def default(cls, size: int) -> "Prior":
        return cls(np.full(size, PRIOR_MU), np.full(size, PRIOR_PRECISION), PRIOR_PRECISION * np.eye(size))


@dataclass(frozen=True)
class RatingModel:
    mu: Array
    variance: Array
    information: Array
    """The inverse of the joint covariance of the skills. `variance` treats each skill on its own."""
    results: DistinctResults
    gradients: Array
    """The gradient for each place and result, as in `Evidence`."""
    curvature: Array
    """For each place and result: how fast the gradient falls as the bot's own mu rises."""

    def ratings(self, names: Sequence[str]) -> dict[str, Rating]:
        pairs = zip(self.mu.tolist(), self.variance.tolist(), strict=True)
        return dict(zip(names, map(list, pairs), strict=True))

    @property
    def information_per_game(self) -> Array:
        """For each pair of bots: the precision that one game is expected to add to their rating gap."""
        leads = np.minimum(np.abs(self.mu[:, None] - self.mu[None, :]) / GAME_SPREAD, 8)
        upset = cdf(-leads)
        return pdf(leads) ** 2 / (upset * (1 - upset)) / GAME_SPREAD**2


class _Damping:
    """Damps the variance updates. Those of a bot that never loses, or never wins, would oscillate forever."""

    def __init__(self, size: int) -> None:
        self._pace: Array = np.ones(size)
        self._last: Array = np.zeros(size)

    def pace(self, change: Array) -> Array:
        swings = (change * self._last < 0) & (np.abs(change) > np.abs(self._last) / 2)
        self._pace, self._last = np.where(swings, self._pace / 2, np.minimum(self._pace * 1.1, 1)), change
        return self._pace


def converge(results: DistinctResults, prior: Prior | None = None) -> RatingModel:
    size, bots, counts, places = results.size, results.bots, results.counts, range(results.players)
    cells = (bots[:, None] * size + bots[None, :]).ravel()

    def by_bot(values: Array) -> Array:
        return np.bincount(bots.ravel(), (values * counts).ravel(), size)

    prior = prior or Prior.default(size)
    mu, variance = prior.mu, 1 / prior.precision
    update, damping = BatchUpdate(results.drawn), _Damping(size)
    gradients, precisions = np.zeros(bots.shape), np.zeros(bots.shape)
    for _ in range(MAX_PASSES):
        # Each seat's rating with one such game taken out.
        variances = 1 / (1 / variance[bots] - precisions)
        evidence = update.sweep(mu[bots] - variances * gradients, variances)
        curvature = evidence.curvature[places, places]

        changes = curvature / (1 - variances * curvature) - precisions
        change = by_bot(changes) * variance
        precisions += damping.pace(change)[bots] * changes
        variance = 1 / (prior.precision + by_bot(precisions))

        by_pair = np.bincount(cells, (evidence.curvature * counts).ravel(), size * size)
        information = by_pair.reshape(size, size) + prior.information
        step = np.linalg.solve(information, by_bot(evidence.gradients) - prior.information @ (mu - prior.mu))
        step /= max(np.abs(step).max() / MAX_STEP, 1)
        mu, gradients = mu + step, evidence.gradients - (evidence.curvature * step[bots]).sum(axis=1)
        if max(np.abs(step).max(), np.abs(change).max()) < TOLERANCE:
            break
    return RatingModel(mu, variance, information, results, gradients, curvature)


def fit_model(outcomes: Outcomes) -> RatingModel:
    return converge(count_distinct(outcomes)[0])


def mu_history(outcomes: Outcomes, bot: int) -> Array:
    """Return a bot's mu after each game, against final ratings, by one Newton step back from its final mu."""
    results, indices = count_distinct(outcomes)
    model, seated = converge(results), results.bots == bot
    rows = np.flatnonzero(seated.any(axis=0)[indices])
    indices = indices[rows[np.argsort(outcomes.ids[rows])]]
    gradients = (model.gradients * seated).sum(axis=0)[indices].cumsum()
    curvature = (model.curvature * seated).sum(axis=0)[indices].cumsum()
    final_mu = model.mu[bot]
    return final_mu + (gradients - PRIOR_PRECISION * (final_mu - PRIOR_MU)) / (PRIOR_PRECISION + curvature)
