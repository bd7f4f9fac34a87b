"""Summarises the games of earlier nights, so that the cost of rating a night does not grow with the season.

Each night's games are fitted once, given the nights before. Their evidence about the skills is kept as a normal
distribution in natural parameters, so that nights can be added. A version that no longer plays stays in the
summary, and links the ratings of the bots that it met. The summary counts every game once. An adjusted season
multiplies it by the saving of all its nights, so that no night weighs more than another.

Each version is rated from scratch, so an author could resubmit the same bot until it got lucky. To prevent that,
`version_rating` counts a lead over earlier versions in full only once it is statistically significant.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from arena.stats.distinct import count_distinct
from arena.stats.intervals import Estimate
from arena.stats.noise import Noise
from arena.stats.ratings import PRIOR_MU, PRIOR_PRECISION, Prior, Rating, converge
from arena.stats.update import GAME_SPREAD, cdf
from arena.store.outcomes import Array, Outcomes

ROW = 1 << 16
STORED_NAMES = {
    "cells": "cells",
    "curvature": "stiffness",
    "gradients": "pulls",
    "precisions": "precisions",
    "records": "records",
    "noise": "noise",
}
"""The name under which each field of a summary is stored. These names are part of the results format."""

SIGNIFICANT_ERRORS = 2.576
"""The threshold in standard errors, for 99%. An author may try every night, so 95% would be passed too soon."""
OWN_WEIGHT = 0.1
"""The weight of a version's own games. At full weight, resubmitting would erase bad luck and keep good luck."""
MIN_SIGMA = 0.3
"""The sigma after about 600 games. Without this floor, an old version could outrank a better one by game count."""


class Skills(NamedTuple):
    mu: Array
    variance: Array
    """TrueSkill's variance, which treats each skill on its own."""
    covariance: Array

    def gap_variance(self, one: int, others: Array) -> Array:
        return self.covariance[one, one] + self.covariance[others, others] - 2 * self.covariance[one, others]


@dataclass(frozen=True)
class RatingSummary:
    cells: Array
    """The non-zero cells of the information matrix, each encoded as row * ROW + column."""
    curvature: Array
    """What the games add to the information matrix in each of those cells."""
    gradients: Array
    """For each bot: the gradient of the games' log-likelihood, at the point where every skill is PRIOR_MU."""
    precisions: Array
    records: Array
    """Each bot's record, in the form that `Outcomes.records` returns."""
    noise: Array
    """`Noise.by_bot`."""

    @classmethod
    def empty(cls) -> Self:
        cells, records = np.zeros(0, np.int64), np.zeros((0, 4), np.int64)
        return cls(cells, np.zeros(0), np.zeros(0), np.zeros(0), records, Noise.empty(0).by_bot)

    def packed(self) -> bytes:
        arrays: dict[str, Any] = {stored: getattr(self, name) for name, stored in STORED_NAMES.items()}
        np.savez(file := io.BytesIO(), **arrays)
        return file.getvalue()

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            return cls(**{name: arrays[stored] for name, stored in STORED_NAMES.items()})

    def padded_to(self, size: int) -> "RatingSummary":
        """Return the summary with empty entries for new bots, up to `size` bots in all."""
        more = size - len(self.gradients)
        gradients, precisions = (np.pad(values, (0, more)) for values in (self.gradients, self.precisions))
        records = np.pad(self.records, ((0, more), (0, 0)))
        noise = np.pad(self.noise, ((0, 0), (0, more)))
        return RatingSummary(self.cells, self.curvature, gradients, precisions, records, noise)

    @property
    def _saving(self) -> float:
        return Noise.of_bots(self.noise).saving

    def _information(self) -> Array:
        information = np.diag(np.full(len(self.gradients), PRIOR_PRECISION))
        information[np.divmod(self.cells, ROW)] += self._saving * self.curvature
        return information

    def prior_for(self, bots: Sequence[int]) -> Prior:
        """Return the prior for these bots, with all others integrated out by the Schur complement."""
        whole, kept = self._information(), np.array(bots, int)
        others = np.setdiff1d(np.arange(len(whole)), kept)
        across = whole[np.ix_(others, kept)]
        shares = np.linalg.solve(whole[np.ix_(others, others)], across)
        information = whole[np.ix_(kept, kept)] - across.T @ shares
        gradients = self._saving * (self.gradients[kept] - shares.T @ self.gradients[others])
        precision = PRIOR_PRECISION + self._saving * self.precisions[kept]
        noise = Noise(self.noise[:, kept], Noise.of_bots(self.noise).league)
        return Prior(PRIOR_MU + np.linalg.solve(information, gradients), precision, information, noise)

    def after(self, night: Outcomes) -> "RatingSummary":
        """Return the summary with a night added. Both must number the bots alike, but the night may have more."""
        before = self.padded_to(len(night.names))
        if not len(night):
            return before
        bots = np.flatnonzero(night.count())
        prior = before.prior_for(bots.tolist())
        model = converge(count_distinct(night.only(night.present())), prior)

        gradients, precisions, noise = before.gradients.copy(), before.precisions.copy(), before.noise.copy()
        pull = model.information @ (model.mu - PRIOR_MU) - prior.information @ (prior.mu - PRIOR_MU)
        gradients[bots] += pull / model.weight
        precisions[bots] += (1 / model.variance - prior.precision) / model.weight
        noise[:, bots] = model.noise.by_bot
        added: Any = (model.information - prior.information) / model.weight
        rows, columns = np.nonzero(added)
        cells, indices = np.unique(np.append(before.cells, bots[rows] * ROW + bots[columns]), return_inverse=True)
        curvature = np.bincount(indices, np.append(before.curvature, added[rows, columns]))
        return RatingSummary(cells, curvature, gradients, precisions, before.records + night.records(), noise)

    def skills(self) -> Skills:
        information, saving = self._information(), self._saving
        mu = PRIOR_MU + np.linalg.solve(information, saving * self.gradients)
        covariance = Noise.of_bots(self.noise).covariance(mu, information)
        return Skills(mu, 1 / (PRIOR_PRECISION + saving * self.precisions), covariance)


def version_rating(skills: Skills, version: int, earlier: Sequence[int]) -> Rating:
    return [_credited_mu(skills, version, earlier), max(float(skills.variance[version]), MIN_SIGMA**2)]


def _credited_mu(skills: Skills, version: int, earlier: Sequence[int]) -> float:
    """Return the version's mu or, if lower, its weighted mean with the earlier versions that are within noise."""
    others, variance = np.array(earlier, int), skills.variance[version]
    gaps, variances = skills.mu[others] - skills.mu[version], skills.gap_variance(version, others)
    is_alike = gaps**2 < SIGNIFICANT_ERRORS**2 * variances
    weights = is_alike / np.maximum(variances - variance, skills.variance[others])
    return float(skills.mu[version] + min(weights @ gaps / (OWN_WEIGHT / variance + weights.sum()), 0))


def expected_score(skills: Skills, version: int, other: int) -> Estimate:
    """Estimate one version's score against another that it has never met, with a 99% interval."""
    gap = skills.mu[version] - skills.mu[other]
    margin = SIGNIFICANT_ERRORS * np.sqrt(skills.gap_variance(version, np.array(other)))
    score, low, high = cdf(np.array([gap, gap - margin, gap + margin]) / GAME_SPREAD).tolist()
    return Estimate(score, low, high, 0)
