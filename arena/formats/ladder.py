"""The ladder's scheduler: from the results so far to the tables that would teach the most."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena.formats.round_robin import Field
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

    A game between a and b shrinks the variance of every gap
    between two bots by an amount that the covariance gives. Each gap counts by how fast that lowers the
    chance of having its two bots the wrong way round.
    """
    model = strengths.fit(scores, games)
    covariance = np.linalg.inv(model.information)
    can_meet = _can_meet(names, field, players)
    gaps = np.abs(model.strengths[:, None] - model.strengths[None, :])
    errors = np.sqrt(_of_differences(covariance) + 1e-12)
    open_gaps = can_meet & (gaps < APART * errors) & (gaps + 2 * errors > LEVEL)
    # The ratings of bots that play on drift past those of bots that are settled and rest. Such bots meet.
    shown = np.array([conservative(ratings[name]) for name in names])
    lead = model.strengths[:, None] - model.strengths[None, :]
    misordered = can_meet & (lead > 2 * errors) & (shown[:, None] < shown[None, :])
    misordered |= misordered.T
    tables: list[list[int]] = []
    while misordered.any() and len(tables) < max(len(names) // players // 2, 1):
        tables.append(_best_table(np.where(can_meet, misordered * gaps, -np.inf), names, field, players))
        misordered[np.ix_(tables[-1], tables[-1])] = False

    z = gaps / errors
    # A wrong order matters less the closer the two are, which keeps equal bots from taking every game.
    urgency = open_gaps * np.exp(-z * z / 2) / errors
    doubt = np.diag(urgency.sum(axis=1)) - urgency
    information = games_a_table * model.expected * (1 - model.expected)
    exposure = covariance @ doubt @ covariance

    for _ in range(max(len(names) // players, 1) if open_gaps.any() else 0):
        gains = _of_differences(exposure) * information / (1 + information * _of_differences(covariance))
        gains = np.where(can_meet, gains, -np.inf)
        table = _best_table(gains, names, field, players)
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
    return list(dict.fromkeys(tuple(sorted(names[bot] for bot in table)) for table in tables))


def _of_differences(matrix: Array) -> Array:
    """The quadratic form at each difference of two unit vectors."""
    diagonal = np.diag(matrix)
    return np.maximum(diagonal[:, None] + diagonal[None, :] - 2 * matrix, 0)


def _who_plays(names: Sequence[str], field: Field, players: int) -> Array:
    """A row for each game with enough bots for a table."""
    games = sorted({game for own in field.values() for game in own})
    plays = np.array([[game in field[name] for name in names] for game in games])
    return plays[plays.sum(axis=1) >= players]


def _can_meet(names: Sequence[str], field: Field, players: int) -> Array:
    plays = _who_plays(names, field, players)
    return (plays.T @ plays) & ~np.eye(len(names), dtype=bool)


def _best_table(gains: Array, names: Sequence[str], field: Field, players: int) -> list[int]:
    table = [int(bot) for bot in np.unravel_index(gains.argmax(), gains.shape)]
    while len(table) < players:
        plays = _who_plays(names, field, players)
        fits = plays[plays[:, table].all(axis=1)].any(axis=0)
        table.append(int(np.where(fits, gains[table].sum(axis=0), -np.inf).argmax()))
    return table
