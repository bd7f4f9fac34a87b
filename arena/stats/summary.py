"""All the games of earlier nights, summed up so that tonight's cost does not grow with the term.

Each night's games are converged once, given the nights before. What they said of the skills is then kept as a
normal distribution, in its natural form, so that the nights add up. A version that no longer plays stays in it,
and ties the ratings of those that it met.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from arena.stats.distinct import distinct
from arena.stats.ratings import PRIOR_MU, PRIOR_PRECISION, Prior, converge
from arena.store.outcomes import Array, Outcomes

ROW = 1 << 16


class Skills(NamedTuple):
    mu: Array
    variance: Array
    """TrueSkill's, which takes the skills one by one."""
    covariance: Array

    def variance_of_a_gap(self, one: int, others: Array) -> Array:
        return self.covariance[one, one] + self.covariance[others, others] - 2 * self.covariance[one, others]


@dataclass(frozen=True)
class Summary:
    cells: Array
    """For each two bots that have met, and each bot by itself: the row times ROW, plus the column."""
    stiffness: Array
    """What the games add to the information, in each of those cells."""
    pulls: Array
    """For each bot: the slope of the log of the games' chance, where every skill is PRIOR_MU."""
    precisions: Array
    records: Array
    """As `Outcomes.records` has them."""

    @classmethod
    def of_nothing(cls) -> Self:
        return cls(np.zeros(0, np.int64), np.zeros(0), np.zeros(0), np.zeros(0), np.zeros((0, 4), np.int64))

    def packed(self) -> bytes:
        """Return the stored form. The names of its arrays are part of the results format."""
        np.savez(
            file := io.BytesIO(),
            cells=self.cells,
            stiffness=self.stiffness,
            pulls=self.pulls,
            precisions=self.precisions,
            records=self.records,
        )
        return file.getvalue()

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            return cls(
                cells=arrays["cells"],
                stiffness=arrays["stiffness"],
                pulls=arrays["pulls"],
                precisions=arrays["precisions"],
                records=arrays["records"],
            )

    def widened(self, size: int) -> "Summary":
        """With newcomers, up to that many bots."""
        more = size - len(self.pulls)
        pulls, precisions = (np.pad(values, (0, more)) for values in (self.pulls, self.precisions))
        return Summary(self.cells, self.stiffness, pulls, precisions, np.pad(self.records, ((0, more), (0, 0))))

    def _information(self) -> Array:
        information = np.diag(np.full(len(self.pulls), PRIOR_PRECISION))
        information[np.divmod(self.cells, ROW)] += self.stiffness
        return information

    def prior_of(self, bots: Sequence[int]) -> Prior:
        """With all the other bots integrated out, by Schur's complement."""
        whole, kept = self._information(), np.array(bots, int)
        others = np.setdiff1d(np.arange(len(whole)), kept)
        across = whole[np.ix_(others, kept)]
        shares = np.linalg.solve(whole[np.ix_(others, others)], across)
        information = whole[np.ix_(kept, kept)] - across.T @ shares
        mu = PRIOR_MU + np.linalg.solve(information, self.pulls[kept] - shares.T @ self.pulls[others])
        return Prior(mu, PRIOR_PRECISION + self.precisions[kept], information)

    def after(self, night: Outcomes) -> "Summary":
        """Its bots are numbered as the night's are, which may have more."""
        before = self.widened(len(night.names))
        if not len(night):
            return before
        bots = np.flatnonzero(night.count())
        prior = before.prior_of(bots.tolist())
        model = converge(distinct(night.only(night.present()))[0], prior)

        pulls, precisions = before.pulls.copy(), before.precisions.copy()
        pulls[bots] += model.information @ (model.mu - PRIOR_MU) - prior.information @ (prior.mu - PRIOR_MU)
        precisions[bots] = 1 / model.variance - PRIOR_PRECISION
        added: Any = model.information - prior.information
        rows, columns = np.nonzero(added)
        cells, which = np.unique(np.append(before.cells, bots[rows] * ROW + bots[columns]), return_inverse=True)
        stiffness = np.bincount(which, np.append(before.stiffness, added[rows, columns]))
        return Summary(cells, stiffness, pulls, precisions, before.records + night.records())

    def skills(self) -> Skills:
        covariance = np.linalg.inv(self._information())
        return Skills(PRIOR_MU + covariance @ self.pulls, 1 / (PRIOR_PRECISION + self.precisions), covariance)
