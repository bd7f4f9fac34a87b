"""Estimates the range of ranks that each bot could plausibly have.

TrueSkill's sigma assumes independent games, but the rotations of a deal are correlated. So whole deals are
resampled. If earlier nights exist only as a summary, the skills are drawn from their joint distribution instead.
"""

import numpy as np

from arena.stats.distinct import count_distinct
from arena.stats.ratings import RatingModel
from arena.store.outcomes import Array, Outcomes

RESAMPLES = 1000
FAR_BEHIND = 1e6
BUNDLES = 509  # Deals are resampled in at most this many bundles of whole deals.
PRIOR_DEALS = 3  # A few deals understate their own variance, so the model's is added with this weight.


def bundle_gradients(model: RatingModel, outcomes: Outcomes) -> Array:
    """Return the gradient from some of the model's games, by bundle and bot. The results for parts can be added."""
    own, own_indices = count_distinct(outcomes)
    results, size = model.results, model.results.size
    indices = np.take(np.searchsorted(results.keys, own.keys), own_indices)
    bundles, gradients = outcomes.deals % BUNDLES * size, np.zeros(BUNDLES * size)
    for bots, place_gradients in zip(results.bots, model.gradients, strict=True):
        gradients += np.bincount(bundles + bots[indices], place_gradients[indices], BUNDLES * size)
    return gradients.reshape(BUNDLES, size)


def rank_ranges(model: RatingModel, by_bundle: Array, behind: Array) -> tuple[Array, Array]:
    """Return each bot's best and worst rank in 95% of resamples. Bots marked in `behind` rank below all others."""
    results, size = model.results, model.results.size
    games: Array = sum(np.bincount(bots, results.counts, size) for bots in results.bots)
    used = by_bundle[by_bundle.any(axis=1)]

    rng = np.random.default_rng(0)  # A fixed seed makes the ranges reproducible.
    weights = rng.poisson(1.0, (RESAMPLES, len(used))) - 1
    # One Newton step from the whole league's ratings approximates refitting each resample.
    shifts = np.linalg.solve(model.information, (weights @ used).T)
    present, own_deals = games > 0, np.maximum(games / results.players, 1)
    noise = np.linalg.solve(np.linalg.cholesky(model.information).T, rng.standard_normal((size, RESAMPLES)))
    shifts += (noise - noise[present].mean(axis=0)) * np.sqrt(PRIOR_DEALS / own_deals)[:, None]

    return _ranges(np.where(present[:, None], (model.mu - FAR_BEHIND * behind)[:, None] + shifts, -np.inf))


def sampled_rank_ranges(mu: Array, covariance: Array, behind: Array) -> tuple[Array, Array]:
    """Return each bot's best and worst rank in 95% of draws from the skills' joint distribution."""
    noise = np.random.default_rng(0).standard_normal((len(mu), RESAMPLES))
    return _ranges((mu - FAR_BEHIND * behind)[:, None] + np.linalg.cholesky(covariance) @ noise)


def _ranges(skills: Array) -> tuple[Array, Array]:
    ranks = np.sort((-skills).argsort(axis=0).argsort(axis=0) + 1, axis=1)
    tail = RESAMPLES // 40
    return ranks[:, tail], ranks[:, -tail - 1]
