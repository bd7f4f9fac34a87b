"""A new version beside its entrant's earlier ones.

Each version is rated afresh, so each gets fresh luck. An author could hand in the same bot until the luck was good,
and then stop. So a lead over one's own earlier versions counts in full only once it is more than noise.
"""

from collections.abc import Sequence

import numpy as np

from arena.stats.intervals import Estimate
from arena.stats.ratings import GAME_SPREAD, Rating
from arena.stats.summary import Skills
from arena.stats.update import cdf

BEYOND_NOISE = 2.576
"""Standard errors, for 99%. An author may try every night, so 95% would be passed too soon."""
OWN_WEIGHT = 0.1
"""Of a version's games, against its like's. In full they would pay: one could wash out bad luck, and keep good."""
LEAST_SIGMA = 0.3
"""What some 600 games give. Or an old version would outrank a better new one, merely by having more games."""


def rating_of(skills: Skills, version: int, earlier: Sequence[int]) -> Rating:
    return [_credited_mu(skills, version, earlier), max(float(skills.variance[version]), LEAST_SIGMA**2)]


def _credited_mu(skills: Skills, version: int, earlier: Sequence[int]) -> float:
    """Its own mu or, if that is lower, a weighted mean with those earlier versions that it cannot be told from."""
    others, own = np.array(earlier, int), skills.variance[version]
    gaps, variances = skills.mu[others] - skills.mu[version], skills.variance_of_a_gap(version, others)
    is_alike = gaps**2 < BEYOND_NOISE**2 * variances
    weights = is_alike / np.maximum(variances - own, skills.variance[others])
    return float(skills.mu[version] + min(weights @ gaps / (OWN_WEIGHT / own + weights.sum()), 0))


def expected_score(skills: Skills, version: int, other: int) -> Estimate:
    """Of the one against the other, which it has never met. The interval is 99%."""
    gap = skills.mu[version] - skills.mu[other]
    margin = BEYOND_NOISE * np.sqrt(skills.variance_of_a_gap(version, np.array(other)))
    score, low, high = cdf(np.array([gap, gap - margin, gap + margin]) / GAME_SPREAD).tolist()
    return Estimate(score, low, high, 0)
