"""How sure a ranking is.

TrueSkill's sigma takes games to be independent, which the rotations of a deal are not, and replaying it
for every resample would take hours. So doubt is measured on a Bradley-Terry fit to the same games.
"""

from dataclasses import dataclass

import numpy as np

from arena.store.outcomes import Array, Outcomes

PRIOR_PRECISION = 0.1  # Keeps a bot that never loses at a finite strength.
RESAMPLES = 1000
FAR_BEHIND = 1e6
BUNDLES = 509  # More deals than this are resampled in as many bundles of whole deals.
IMAGINED_DEALS = 4  # A few deals understate their own spread, so the model's is added at this weight.


@dataclass(frozen=True)
class Fit:
    strengths: Array
    """In log-odds."""
    information: Array
    """The inverse of their covariance."""

    @property
    def expected(self) -> Array:
        """Each bot's expected score against each other."""
        return _expected(self.strengths)


def _expected(strengths: Array) -> Array:
    return 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))


def fit(scores: Array, games: Array) -> Fit:
    """Newton's method on the totals of each pair."""
    strengths = np.zeros(len(scores))
    for _ in range(100):
        expected = _expected(strengths)
        weights = games * expected * (1 - expected)
        information = np.diag(weights.sum(axis=1) + PRIOR_PRECISION) - weights
        step = np.linalg.solve(information, (scores - games * expected).sum(axis=1) - PRIOR_PRECISION * strengths)
        largest = np.abs(step).max()
        if largest < 1e-6:
            break
        strengths += step / max(largest, 1)
    return Fit(strengths, information)


def rank_ranges(outcomes: Outcomes, totals: tuple[Array, Array], behind: Array) -> tuple[Array, Array]:
    """Each bot's best and worst rank in 95% of resamples of whole deals.

    `totals` is `pair_totals()`, and `behind` marks the bots that are placed below all the others.
    """
    size, model = len(outcomes.names), fit(*totals)
    bundles, expected = outcomes.deals % BUNDLES * size, model.expected.ravel()
    surprises = np.zeros(BUNDLES * size)
    for one, other, score in outcomes.duels():
        surprise = score - expected[one * size + other]
        surprises += np.bincount(bundles + one, surprise, BUNDLES * size)
        surprises -= np.bincount(bundles + other, surprise, BUNDLES * size)
    used = surprises.reshape(BUNDLES, size)[np.bincount(bundles // size, minlength=BUNDLES) > 0]

    rng = np.random.default_rng(0)  # Equal leagues get equal ranges.
    weights = rng.poisson(1.0, (RESAMPLES, len(used))) - 1
    # One Newton step from the whole fit stands for each resample's own.
    shifts = np.linalg.solve(model.information, (weights @ used).T)
    deals = outcomes.count() / outcomes.players
    present = deals > 0
    noise = np.linalg.solve(np.linalg.cholesky(model.information).T, rng.standard_normal((size, RESAMPLES)))
    shifts += (noise - noise[present].mean(axis=0)) * np.sqrt(IMAGINED_DEALS / np.maximum(deals, 1))[:, None]

    resampled = np.where(present[:, None], (model.strengths - FAR_BEHIND * behind)[:, None] + shifts, -np.inf)
    ranks = np.sort((-resampled).argsort(axis=0).argsort(axis=0) + 1, axis=1)
    tail = RESAMPLES // 40
    return ranks[:, tail], ranks[:, -tail - 1]
