"""Estimates the range of ranks that each bot could plausibly have.

A bot could be ahead of, or behind, every bot from which it cannot be told apart. So the ranges need the error of
each gap in skill. TrueSkill's sigma assumes independent games, but the rotations of a deal are correlated, so the
errors are measured from whole deals. They also include the error of the model itself, which noise.py describes.
"""

import numpy as np

from arena.stats.noise import of_differences
from arena.stats.ratings import RatingModel
from arena.stats.update import GAME_SPREAD
from arena.store.outcomes import Array, Outcomes

ERRORS_APART = 2.5
"""A gap of this many standard errors tells two bots apart. The usual 1.96 is too few in a Swiss league or a ladder.
They choose their tables by earlier results, which spreads the ratings of equal bots further apart."""
LAST_PLACE_PENALTY = 1e6  # This is subtracted from the skill of a bot that must rank last.
BUNDLES = 509  # Deals are added up in at most this many bundles of whole deals.
PRIOR_DEALS = 3
"""Errors that are measured from only a few deals can be too small. So noise worth this many deals is added."""
SETTLED_ERROR_RATE = 0.05
TYPICAL_GAP = GAME_SPREAD / 2
"""`is_beyond_doubt` keeps its error rate for any gap, but is quickest to see gaps of about this size."""


def bundle_gradients(model: RatingModel, outcomes: Outcomes) -> Array:
    """Return how strongly each bundle of deals pulls on each bot's rating. Results for separate games add up."""
    results, size = model.results, model.results.size
    indices = results.indices_of(outcomes)
    bundles, gradients = outcomes.deals % BUNDLES * size, np.zeros(BUNDLES * size)
    for bots, place_gradients in zip(results.bots, model.gradients, strict=True):
        gradients += np.bincount(bundles + bots[indices], place_gradients[indices], BUNDLES * size)
    for bots, luck_gradients in model.luck_gradients(outcomes):
        gradients += np.bincount(bundles + bots, luck_gradients, BUNDLES * size)
    return model.weight * gradients.reshape(BUNDLES, size)


def rank_ranges(model: RatingModel, by_bundle: Array, is_ranked_last: Array) -> tuple[Array, Array]:
    """Return each bot's best and worst rank. The errors are the "sandwich" estimate, clustered by deal."""
    results, size = model.results, model.results.size
    games: Array = sum(np.bincount(bots, results.counts, size) for bots in results.bots)
    present, deals_per_bot = games > 0, np.maximum(games / results.players, 1)
    inverse = np.linalg.inv(model.information)
    shifts = by_bundle @ inverse  # How far each bundle of deals moves the ratings.
    prior_noise = (np.eye(size) - present / max(present.sum(), 1)) * np.sqrt(PRIOR_DEALS / deals_per_bot)[:, None]
    covariance = shifts.T @ shifts + prior_noise @ inverse @ prior_noise.T
    covariance += model.noise.model_error(model.mu, model.information, inverse)
    return ranges_from_covariance(model.mu - 2 * LAST_PLACE_PENALTY * ~present, covariance, is_ranked_last)


def ranges_from_covariance(mu: Array, covariance: Array, is_ranked_last: Array) -> tuple[Array, Array]:
    """Return each bot's best and worst rank, by counting the bots that are clearly ahead of it and behind it.

    The middle 95% of a bot's ranks in random draws would be narrower, but would miss too often among equal bots.
    """
    skills = mu - LAST_PLACE_PENALTY * is_ranked_last
    gaps, errors = skills[:, None] - skills[None, :], np.sqrt(of_differences(covariance)) + 1e-9
    is_ahead = gaps > ERRORS_APART * errors
    best, worst = 1 + is_ahead.sum(axis=0), len(skills) - is_ahead.sum(axis=1)
    if len(skills) > 1 and (best == 1).sum() == 1:
        leader = int(best.argmin())
        _keep_first_place_open(leader, gaps[leader], errors[leader], best, worst)
    return best, worst


def _keep_first_place_open(leader: int, gaps: Array, errors: Array, best: Array, worst: Array) -> None:
    """Widen the ranges of the leader and its closest rival, unless the lead is beyond doubt.

    People look at a table again and again. Among equal bots, 95% ranges would sooner or later show a false winner.
    """
    in_doubt = ~is_beyond_doubt(gaps, errors)
    in_doubt[leader] = False
    if in_doubt.any():
        best[np.where(in_doubt, gaps / errors, np.inf).argmin()] = 1
        worst[leader] = max(worst[leader], 2)


def is_beyond_doubt(gaps: Array, errors: Array) -> Array:
    """Return whether each gap in skill is real, with an error rate that holds however often it is tested.

    This is Robbins's mixture test (1970). It asks for between 3 and 4 standard errors in most leagues.
    """
    ratio = (TYPICAL_GAP / errors) ** 2
    return (gaps / errors) ** 2 > (1 + 1 / ratio) * (np.log1p(ratio) - 2 * np.log(SETTLED_ERROR_RATE))
