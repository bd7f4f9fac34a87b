"""Converged TrueSkill ratings: those at which rating any one game again would change nothing.

This is the method of Dangauthier, Herbrich, Minka and Graepel, "TrueSkill Through Time" (2007), for skills that do
not drift. Each game sends its bots a message, which is removed and recalculated until no message changes. Equal
results send equal messages, so each is calculated once. Message passing moves the means very slowly when bots have
many games, so the means take Newton steps to the same fixed point.

Adjusted ratings solve the same equations, with each pair's luck subtracted from its wins. Luck has a mean of 0, so
both kinds of rating have the same limit. Every game then counts several times: see the saving in noise.py.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from arena.stats.distinct import DistinctResults, count_distinct
from arena.stats.noise import Noise, laplacian, measure_noise, of_differences
from arena.stats.update import ENVIRONMENT, GAME_SPREAD, BatchUpdate, cdf, pdf, worth_of_a_win
from arena.store.outcomes import Array, Outcomes

PRIOR_MU: float = ENVIRONMENT.mu
PRIOR_PRECISION: float = ENVIRONMENT.sigma**-2
TOLERANCE = 1e-6
MAX_STEP = 2 * GAME_SPREAD
MAX_PASSES = 500
FADING_VARIANCE = 0.03
"""Luck counts less in a pair whose score is beyond 97%. An adjusted score over 100% would have no finite rating."""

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
    noise: Noise

    @classmethod
    def default(cls, size: int) -> "Prior":
        precision = np.full(size, PRIOR_PRECISION)
        return cls(np.full(size, PRIOR_MU), precision, np.diag(precision), Noise.empty(size))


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
    weight: float
    """How many times each game was counted. `gradients` and `curvature` are those of counting it once."""
    noise: Noise
    """It includes the prior's."""

    def luck_gradients(self, outcomes: Outcomes) -> Iterator[tuple[Array, Array]]:
        """Yield arrays of bots, with what the removal of luck adds to their gradients in each game."""
        for one, other, _, luck in outcomes.duels() if outcomes.luck is not None else ():
            pull = luck * _worth_of_luck(self.mu, self.variance, one, other, outcomes.players)
            yield from ((one, -pull), (other, pull))

    def ratings(self, names: Sequence[str]) -> dict[str, Rating]:
        pairs = zip(self.mu.tolist(), self.variance.tolist(), strict=True)
        return dict(zip(names, map(list, pairs), strict=True))

    @property
    def information_per_game(self) -> Array:
        """For each pair of bots: the precision that one game is expected to add to their rating gap."""
        leads = np.minimum(np.abs(self.mu[:, None] - self.mu[None, :]) / GAME_SPREAD, 8)
        upset = cdf(-leads)
        return self.weight * pdf(leads) ** 2 / (upset * (1 - upset)) / GAME_SPREAD**2


class _Damping:
    """Damps updates that swing to and fro, as the variance of a bot that never loses would do forever."""

    def __init__(self, size: int) -> None:
        self._pace: Array = np.ones(size)
        self._last: Array = np.zeros(size)

    def pace(self, change: Array) -> Array:
        swings = (change * self._last < 0) & (np.abs(change) > np.abs(self._last) / 2)
        self._pace, self._last = np.where(swings, self._pace / 2, np.minimum(self._pace * 1.1, 1)), change
        return self._pace


def converge(results: DistinctResults, prior: Prior | None = None) -> RatingModel:
    prior = prior or Prior.default(results.size)
    model = _solve(results, prior, prior.noise.saving)
    leverage = (prior.information - model.information) * of_differences(np.linalg.inv(model.information))
    noise = prior.noise + measure_noise(results.pairs, results.players, model.mu, leverage)
    if noise.saving != model.weight:
        model = _solve(results, prior, noise.saving)
    return replace(model, noise=noise)


def _solve(results: DistinctResults, prior: Prior, weight: float) -> RatingModel:
    size, bots, counts, places = results.size, results.bots, weight * results.counts, range(results.players)
    cells = (bots[:, None] * size + bots[None, :]).ravel()

    def by_bot(values: Array) -> Array:
        return np.bincount(bots.ravel(), (values * counts).ravel(), size)

    mu, variance = prior.mu, 1 / prior.precision
    update, damping, step_damping = BatchUpdate(results.drawn), _Damping(size), _Damping(size)
    gradients, precisions = np.zeros(bots.shape), np.zeros(bots.shape)
    for _ in range(MAX_PASSES):
        # Each seat's rating with one such game taken out.
        variances = 1 / (1 / variance[bots] - precisions)
        evidence = update.sweep(mu[bots] - variances * gradients, variances)
        curvature = evidence.curvature[places, places]
        luck_pull, luck_curvature = _pull_of_luck(results, mu, variance)

        changes = curvature / (1 - variances * curvature) - precisions
        change = by_bot(changes) * variance
        precisions += damping.pace(change)[bots] * changes
        variance = 1 / (prior.precision + by_bot(precisions))

        by_pair = np.bincount(cells, (evidence.curvature * counts).ravel(), size * size)
        information = by_pair.reshape(size, size) + prior.information
        pull = by_bot(evidence.gradients) - weight * luck_pull - prior.information @ (mu - prior.mu)
        step = np.linalg.solve(information + weight * luck_curvature, pull)
        step /= max(np.abs(step).max() / MAX_STEP, 1)
        if results.pairs.has_luck:
            step *= step_damping.pace(step).min()
        mu, gradients = mu + step, evidence.gradients - (evidence.curvature * step[bots]).sum(axis=1)
        if max(np.abs(step).max(), np.abs(change).max()) < TOLERANCE:
            break
    return RatingModel(mu, variance, information, results, gradients, curvature, weight, prior.noise)


def _pull_of_luck(results: DistinctResults, mu: Array, variance: Array) -> tuple[Array, Array]:
    """Return the part of each bot's gradient that is due to luck, and a matrix that damps the Newton step."""
    pairs, size, players = results.pairs, results.size, results.players
    if not pairs.has_luck:
        return 0.0, 0.0
    (one, other), luck, nudge = pairs.bots, pairs.sums.luck * players, 0.01
    pull = luck * _worth_of_luck(mu, variance, one, other, players)
    slope = (luck * _worth_of_luck(mu, variance, one, other, players, nudge) - pull) / nudge
    by_pair = np.bincount(one * size + other, np.maximum(slope, 0), size * size).reshape(size, size)
    return np.bincount(one, pull, size) - np.bincount(other, pull, size), laplacian(by_pair + by_pair.T)


def _worth_of_luck(mu: Array, variance: Array, one: Array, other: Array, players: int, nudge: float = 0) -> Array:
    """Return how much a game's worth of luck against `other` adds to the gradient of `one`."""
    gaps, variances = mu[one] - mu[other] + nudge, variance[one] + variance[other]
    chances = cdf(gaps / np.sqrt(GAME_SPREAD**2 + variances))
    fading = np.minimum(chances * (1 - chances) / FADING_VARIANCE, 1)
    # At a larger table, one place is worth less: 3/4 as much at three seats, and 3/5 at four.
    return worth_of_a_win(gaps, variances) * fading * 3 / (players + 1)


def fit_model(outcomes: Outcomes) -> RatingModel:
    return converge(count_distinct(outcomes))


def mu_history(outcomes: Outcomes, bot: int) -> Array:
    """Return a bot's mu after each game, against final ratings, by one Newton step back from its final mu."""
    model = fit_model(outcomes)
    games = outcomes.where((outcomes.seats == bot).any(axis=1)).in_schedule_order()
    indices, seated = model.results.indices_of(games), model.results.bots == bot
    gradients = (model.gradients * seated).sum(axis=0)[indices]
    gradients += sum(pull * (bots == bot) for bots, pull in model.luck_gradients(games))
    pull = model.weight * gradients.cumsum()
    curvature = model.weight * (model.curvature * seated).sum(axis=0)[indices].cumsum()
    final_mu = model.mu[bot]
    return final_mu + (pull - PRIOR_PRECISION * (final_mu - PRIOR_MU)) / (PRIOR_PRECISION + curvature)
