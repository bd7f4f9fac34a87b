"""TrueSkill, converged: the ratings at which rating any one game again would change nothing.

This is the method of Dangauthier, Herbrich, Minka and Graepel, "TrueSkill Through Time" (2007), for skills that do
not drift. Each game sends its bots a message, which is taken out and worked out anew until none changes. Equal
results send equal messages, so each is worked out once. Passing them on would move the means very slowly, where
bots have many games, so the means take Newton's step to the same resting point.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena.stats.distinct import Distinct, distinct
from arena.stats.update import ENVIRONMENT, NOISE, Update, cdf, pdf
from arena.store.outcomes import Array, Outcomes

PRIOR_MU: float = ENVIRONMENT.mu
PRIOR_PRECISION: float = ENVIRONMENT.sigma**-2
GAME_SPREAD: float = (2 * NOISE) ** 0.5
"""The standard deviation of the gap between two bots in one game."""
AT_REST = 1e-6
LONGEST_STEP = 2 * GAME_SPREAD
MOST_PASSES = 500

Rating = list[float]
"""mu and the variance."""


def conservative(rating: Rating) -> float:
    return float(rating[0] - 3 * rating[1] ** 0.5)


class Prior(NamedTuple):
    """What is believed of the skills before some games."""

    mu: Array
    precision: Array
    """Of each skill, taken one by one."""
    information: Array

    @classmethod
    def of_newcomers(cls, size: int) -> "Prior":
        return cls(np.full(size, PRIOR_MU), np.full(size, PRIOR_PRECISION), PRIOR_PRECISION * np.eye(size))


@dataclass(frozen=True)
class Model:
    mu: Array
    variance: Array
    information: Array
    """The inverse of the covariance of all the skills, which `variance` takes one by one."""
    results: Distinct
    pulls: Array
    """For each place and result, as in `Evidence`."""
    stiffness: Array
    """For each place and result: how fast that pull weakens as the bot's own mu rises."""

    def ratings(self, names: Sequence[str]) -> dict[str, Rating]:
        pairs = zip(self.mu.tolist(), self.variance.tolist(), strict=True)
        return dict(zip(names, map(list, pairs), strict=True))

    @property
    def information_of_a_game(self) -> Array:
        """For each two bots: the precision that a game between them is expected to add to their gap."""
        leads = np.minimum(np.abs(self.mu[:, None] - self.mu[None, :]) / GAME_SPREAD, 8)
        upset = cdf(-leads)
        return pdf(leads) ** 2 / (upset * (1 - upset)) / GAME_SPREAD**2


class _Damping:
    """The variance of a bot that never loses, or never wins, would swing to and fro for ever."""

    def __init__(self, size: int) -> None:
        self._pace: Array = np.ones(size)
        self._last: Array = np.zeros(size)

    def pace(self, change: Array) -> Array:
        """For each bot, the share of that change to make."""
        swings = (change * self._last < 0) & (np.abs(change) > np.abs(self._last) / 2)
        self._pace, self._last = np.where(swings, self._pace / 2, np.minimum(self._pace * 1.1, 1)), change
        return self._pace


def converge(results: Distinct, prior: Prior | None = None) -> Model:
    size, bots, counts, places = results.size, results.bots, results.counts, range(results.players)
    cells = (bots[:, None] * size + bots[None, :]).ravel()

    def by_bot(values: Array) -> Array:
        return np.bincount(bots.ravel(), (values * counts).ravel(), size)

    prior = prior or Prior.of_newcomers(size)
    mu, variance = prior.mu, 1 / prior.precision
    update, damping = Update(results.drawn), _Damping(size)
    pulls, precisions = np.zeros(bots.shape), np.zeros(bots.shape)
    for _ in range(MOST_PASSES):
        # Each seat's rating with one such game taken out.
        variances = 1 / (1 / variance[bots] - precisions)
        evidence = update.sweep(mu[bots] - variances * pulls, variances)
        stiffness = evidence.stiffness[places, places]

        changes = stiffness / (1 - variances * stiffness) - precisions
        change = by_bot(changes) * variance
        precisions += damping.pace(change)[bots] * changes
        variance = 1 / (prior.precision + by_bot(precisions))

        by_pair = np.bincount(cells, (evidence.stiffness * counts).ravel(), size * size)
        information = by_pair.reshape(size, size) + prior.information
        step = np.linalg.solve(information, by_bot(evidence.pulls) - prior.information @ (mu - prior.mu))
        step /= max(np.abs(step).max() / LONGEST_STEP, 1)
        mu, pulls = mu + step, evidence.pulls - (evidence.stiffness * step[bots]).sum(axis=1)
        if max(np.abs(step).max(), np.abs(change).max()) < AT_REST:
            break
    return Model(mu, variance, information, results, pulls, stiffness)


def model_of(outcomes: Outcomes) -> Model:
    return converge(distinct(outcomes)[0])


def history(outcomes: Outcomes, bot: int) -> Array:
    """Its mu after each of its games, against its opponents as they are rated in the end.

    Each is one Newton's step back from its final mu.
    """
    results, which = distinct(outcomes)
    model, seated = converge(results), results.bots == bot
    own = np.flatnonzero(seated.any(axis=0)[which])
    which = which[own[np.argsort(outcomes.ids[own])]]
    pulls, stiffness = ((values * seated).sum(axis=0)[which].cumsum() for values in (model.pulls, model.stiffness))
    return model.mu[bot] + (pulls - PRIOR_PRECISION * (model.mu[bot] - PRIOR_MU)) / (PRIOR_PRECISION + stiffness)
