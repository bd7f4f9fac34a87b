"""How sure a ranking is.

TrueSkill's sigma takes games to be independent, which the rotations of a deal are not. So whole deals are
resampled. Where earlier nights are only summed up, the skills are drawn from their joint distribution instead.
"""

import numpy as np

from arena.stats.distinct import distinct
from arena.stats.ratings import Model
from arena.store.outcomes import Array, Outcomes

RESAMPLES = 1000
FAR_BEHIND = 1e6
BUNDLES = 509  # More deals than this are resampled in as many bundles of whole deals.
IMAGINED_DEALS = 3  # A few deals understate their own spread, so the model's is added at this weight.


def bundled_pulls(model: Model, outcomes: Outcomes) -> Array:
    """By bundle and bot, of some of the model's games. Those of all its games add up."""
    own, among_its_own = distinct(outcomes)
    results, size = model.results, model.results.size
    which = np.take(np.searchsorted(results.keys, own.keys), among_its_own)
    bundles, pulls = outcomes.deals % BUNDLES * size, np.zeros(BUNDLES * size)
    for bots, place_pulls in zip(results.bots, model.pulls, strict=True):
        pulls += np.bincount(bundles + bots[which], place_pulls[which], BUNDLES * size)
    return pulls.reshape(BUNDLES, size)


def rank_ranges(model: Model, by_bundle: Array, behind: Array) -> tuple[Array, Array]:
    """Each bot's best and worst rank in 95% of resamples. `behind` marks the bots that go below all the others."""
    results, size = model.results, model.results.size
    games: Array = sum(np.bincount(bots, results.counts, size) for bots in results.bots)
    used = by_bundle[by_bundle.any(axis=1)]

    rng = np.random.default_rng(0)  # Equal leagues get equal ranges.
    weights = rng.poisson(1.0, (RESAMPLES, len(used))) - 1
    # One Newton's step from the whole league's ratings stands for converging each resample.
    shifts = np.linalg.solve(model.information, (weights @ used).T)
    present, own_deals = games > 0, np.maximum(games / results.players, 1)
    noise = np.linalg.solve(np.linalg.cholesky(model.information).T, rng.standard_normal((size, RESAMPLES)))
    shifts += (noise - noise[present].mean(axis=0)) * np.sqrt(IMAGINED_DEALS / own_deals)[:, None]

    return _ranges(np.where(present[:, None], (model.mu - FAR_BEHIND * behind)[:, None] + shifts, -np.inf))


def drawn_ranges(mu: Array, covariance: Array, behind: Array) -> tuple[Array, Array]:
    """Each bot's best and worst rank in 95% of draws."""
    noise = np.random.default_rng(0).standard_normal((len(mu), RESAMPLES))
    return _ranges((mu - FAR_BEHIND * behind)[:, None] + np.linalg.cholesky(covariance) @ noise)


def _ranges(skills: Array) -> tuple[Array, Array]:
    ranks = np.sort((-skills).argsort(axis=0).argsort(axis=0) + 1, axis=1)
    tail = RESAMPLES // 40
    return ranks[:, tail], ranks[:, -tail - 1]
