"""Rates a new version of a bot, taking its earlier versions into account.

Each version is rated from scratch, so an author could resubmit the same bot until it got lucky. To prevent that, a
lead over the entrant's earlier versions counts in full only once it is statistically significant.
"""

from collections.abc import Sequence

import numpy as np

from arena.stats.intervals import Estimate
from arena.stats.ratings import GAME_SPREAD, Rating
from arena.stats.summary import Skills
from arena.stats.update import cdf

SIGNIFICANT_ERRORS = 2.576
"""The threshold in standard errors, for 99%. An author may try every night, so 95% would be passed too soon."""
OWN_WEIGHT = 0.1
"""The weight of a version's own games. At full weight, resubmitting would erase bad luck and keep good luck."""
MIN_SIGMA = 0.3
"""The sigma after about 600 games. Without this floor, an old version could outrank a better one by game count."""


def version_rating(skills: Skills, version: int, earlier: Sequence[int]) -> Rating:
    return [_credited_mu(skills, version, earlier), max(float(skills.variance[version]), MIN_SIGMA**2)]


def _credited_mu(skills: Skills, version: int, earlier: Sequence[int]) -> float:
    """Return the version's mu or, if lower, its weighted mean with the earlier versions that are within noise."""
    others, own = np.array(earlier, int), skills.variance[version]
    gaps, variances = skills.mu[others] - skills.mu[version], skills.gap_variance(version, others)
    is_alike = gaps**2 < SIGNIFICANT_ERRORS**2 * variances
    weights = is_alike / np.maximum(variances - own, skills.variance[others])
    return float(skills.mu[version] + min(weights @ gaps / (OWN_WEIGHT / own + weights.sum()), 0))


def expected_score(skills: Skills, version: int, other: int) -> Estimate:
    """Estimate one version's score against another that it has never met, with a 99% interval."""
    gap = skills.mu[version] - skills.mu[other]
    margin = SIGNIFICANT_ERRORS * np.sqrt(skills.gap_variance(version, np.array(other)))
    score, low, high = cdf(np.array([gap, gap - margin, gap + margin]) / GAME_SPREAD).tolist()
    return Estimate(score, low, high, 0)
