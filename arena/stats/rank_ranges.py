"""Estimates the range of ranks that each bot could plausibly have.

TrueSkill's sigma assumes independent games, but the rotations of a deal are correlated. So whole deals are
resampled. If earlier nights exist only as a summary, the skills are drawn from their joint distribution instead.
"""

import numpy as np

from arena.stats.distinct import count_distinct
from arena.stats.ratings import RatingModel
from arena.store.outcomes import Array, Outcomes

RESAMPLES = 1000
LAST_PLACE_PENALTY = 1e6  # This is subtracted from the skill of a bot that must rank last.
BUNDLES = 509  # Deals are resampled in at most this many bundles of whole deals.
PRIOR_DEALS = 3
"""Resampling only a few deals gives ranges that are too narrow. So noise worth this many deals is added."""


def bundle_gradients(model: RatingModel, outcomes: Outcomes) -> Array:
    """Return how strongly each bundle of deals pulls on each bot's rating. Results for separate games add up."""
    distinct, distinct_indices = count_distinct(outcomes)
    results, size = model.results, model.results.size
    indices = np.take(np.searchsorted(results.keys, distinct.keys), distinct_indices)
    bundles, gradients = outcomes.deals % BUNDLES * size, np.zeros(BUNDLES * size)
    for bots, place_gradients in zip(results.bots, model.gradients, strict=True):
        gradients += np.bincount(bundles + bots[indices], place_gradients[indices], BUNDLES * size)
    return gradients.reshape(BUNDLES, size)


def rank_ranges(model: RatingModel, by_bundle: Array, is_ranked_last: Array) -> tuple[Array, Array]:
    """Return each bot's best and worst rank in 95% of resamples."""
    results, size = model.results, model.results.size
    games: Array = sum(np.bincount(bots, results.counts, size) for bots in results.bots)
    used = by_bundle[by_bundle.any(axis=1)]

    rng = np.random.default_rng(0)  # A fixed seed makes the ranges reproducible.
    weights = rng.poisson(1.0, (RESAMPLES, len(used))) - 1
    # One Newton step from the whole league's ratings approximates refitting each resample.
    shifts = np.linalg.solve(model.information, (weights @ used).T)
    present, deals_per_bot = games > 0, np.maximum(games / results.players, 1)
    noise = np.linalg.solve(np.linalg.cholesky(model.information).T, rng.standard_normal((size, RESAMPLES)))
    shifts += (noise - noise[present].mean(axis=0)) * np.sqrt(PRIOR_DEALS / deals_per_bot)[:, None]

    skills = (model.mu - LAST_PLACE_PENALTY * is_ranked_last)[:, None] + shifts
    return _ranges(np.where(present[:, None], skills, -np.inf))


def sampled_rank_ranges(mu: Array, covariance: Array, is_ranked_last: Array) -> tuple[Array, Array]:
    """Return each bot's best and worst rank in 95% of draws from the skills' joint distribution."""
    noise = np.random.default_rng(0).standard_normal((len(mu), RESAMPLES))
    return _ranges((mu - LAST_PLACE_PENALTY * is_ranked_last)[:, None] + np.linalg.cholesky(covariance) @ noise)


def _ranges(skills: Array) -> tuple[Array, Array]:
    ranks = np.sort((-skills).argsort(axis=0).argsort(axis=0) + 1, axis=1)
    tail = RESAMPLES // 40
    return ranks[:, tail], ranks[:, -tail - 1]
