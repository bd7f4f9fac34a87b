"""The ladder's choice: from the results so far to the tables that would teach the most."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena.formats.format import Field
from arena.stats import strengths
from arena.stats.ratings import Rating, conservative
from arena.store.outcomes import Array

APART = 3.0
"""Standard errors between two bots that settle their order; above 1.96, since the ladder looks every round."""
LEVEL = 0.08
"""In log-odds: two bots that surely score within 48 to 52% of each other are level, and need no more games."""


def choose(
    scores: Array,
    games: Array,
    ratings: Mapping[str, Rating],
    names: Sequence[str],
    field: Field,
    players: int,
    games_a_table: int,
) -> list[tuple[str, ...]]:
    """One round's meetings, or none once every two bots are apart or level.

    `scores` and `games` are `pair_totals()`, and `ratings` are the overall ones.
    """
    model = strengths.fit(scores, games)
    covariance = np.linalg.inv(model.information)
    leads = model.strengths[:, None] - model.strengths[None, :]
    errors = np.sqrt(_of_differences(covariance) + 1e-12)
    seats = _Seats(names, field, players)
    shown = np.array([conservative(ratings[name]) for name in names])
    information = games_a_table * model.expected * (1 - model.expected)
    tables = _misordered(leads, errors, shown, seats) + _most_telling(leads, errors, covariance, information, seats)
    return list(dict.fromkeys(tuple(sorted(names[bot] for bot in table)) for table in tables))


class _Seats:
    """Which bots can sit together."""

    def __init__(self, names: Sequence[str], field: Field, players: int) -> None:
        games = sorted({game for own in field.values() for game in own})
        plays = np.array([[game in field[name] for name in names] for game in games])
        self._plays = plays[plays.sum(axis=1) >= players]  # A row for each game with enough bots for a table.
        self._players = players
        self.can_meet = (self._plays.T @ self._plays) & ~np.eye(len(names), dtype=bool)
        self.tables = len(names) // players

    def best_table(self, gains: Array) -> list[int]:
        gains = np.where(self.can_meet, gains, -np.inf)
        table = [int(bot) for bot in np.unravel_index(gains.argmax(), gains.shape)]
        while len(table) < self._players:
            fits = self._plays[self._plays[:, table].all(axis=1)].any(axis=0)
            table.append(int(np.where(fits, gains[table].sum(axis=0), -np.inf).argmax()))
        return table


def _misordered(leads: Array, errors: Array, shown: Array, seats: _Seats) -> list[list[int]]:
    """The ratings of bots that play on drift past those of bots that are settled and rest. Such bots meet."""
    wrong = seats.can_meet & (leads > 2 * errors) & (shown[:, None] < shown[None, :])
    wrong |= wrong.T
    tables: list[list[int]] = []
    while wrong.any() and len(tables) < max(seats.tables // 2, 1):
        tables.append(seats.best_table(wrong * np.abs(leads)))
        wrong[np.ix_(tables[-1], tables[-1])] = False
    return tables


def _most_telling(
    leads: Array, errors: Array, covariance: Array, information: Array, seats: _Seats
) -> list[list[int]]:
    """A game between a and b shrinks the variance of every gap between two bots, as the covariance gives.

    Each gap counts by how fast that lowers the chance of having its two bots the wrong way round.
    """
    gaps = np.abs(leads)
    open_gaps = seats.can_meet & (gaps < APART * errors) & (gaps + 2 * errors > LEVEL)
    z = gaps / errors
    # A wrong order matters less the closer the two are, which keeps equal bots from taking every game.
    urgency = open_gaps * np.exp(-z * z / 2) / errors
    doubt = np.diag(urgency.sum(axis=1)) - urgency
    exposure = covariance @ doubt @ covariance

    tables = []
    for _ in range(max(seats.tables, 1) if open_gaps.any() else 0):
        gains = _of_differences(exposure) * information / (1 + information * _of_differences(covariance))
        table = seats.best_table(gains)
        tables.append(table)
        for index, one in enumerate(table):
            for other in table[:index]:
                # As if these games had been played: the rank-one update of Sherman and Morrison.
                pull = covariance[one] - covariance[other]
                weight = information[one, other] / (1 + information[one, other] * (pull[one] - pull[other]))
                echo = exposure[one] - exposure[other]
                mixed = np.outer(pull, weight * echo - weight**2 * (echo[one] - echo[other]) * pull / 2)
                exposure -= mixed + mixed.T
                covariance -= weight * np.outer(pull, pull)
    return tables


def _of_differences(matrix: Array) -> Array:
    """The quadratic form at each difference of two unit vectors."""
    diagonal = np.diag(matrix)
    return np.maximum(diagonal[:, None] + diagonal[None, :] - 2 * matrix, 0)
