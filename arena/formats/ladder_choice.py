"""The ladder's choice: from the ratings so far to the tables that would teach the most."""

from collections.abc import Sequence

import numpy as np

from arena.formats.format import Field, Traffic
from arena.stats.ratings import GAME_SPREAD, Model
from arena.store.outcomes import Array

APART = 3.0
"""Standard errors between two bots that settle their order; above 1.96, since the ladder looks every round."""
LEVEL = 0.05 * GAME_SPREAD
"""Two bots that surely score within 48 to 52% of each other are level, and need no more games."""
EVEN = Traffic({}, (), ())


def choose(
    model: Model, names: Sequence[str], field: Field, games_a_table: int, traffic: Traffic = EVEN
) -> list[tuple[str, ...]]:
    """One round's meetings, or none once every two bots that can meet are apart or level."""
    seats = _Seats(names, field, model.results.players, traffic)
    doubt = _Doubt(model, seats.can_meet, games_a_table)
    if not doubt.remains:
        return []
    numbers = {name: number for number, name in enumerate(names)}
    for meeting in traffic.under_way:
        doubt.suppose_played([numbers[bot] for bot in meeting])
    tables = []
    for _ in range(max(len(field) // model.results.players, 1)):
        tables.append(seats.best_table(doubt.gains()))
        doubt.suppose_played(tables[-1])
    return list(dict.fromkeys(tuple(sorted(names[bot] for bot in table)) for table in tables))


def seat_the_idle(model: Model, names: Sequence[str], field: Field, traffic: Traffic) -> list[tuple[str, ...]]:
    """A table for each bot that has none of the model's own games, with those nearest to it."""
    seats, tables = _Seats(names, field, model.results.players, traffic), []
    is_idle = seats.can_meet.any(axis=1)
    is_idle[model.results.bots.ravel()] = False
    is_idle[[names.index(bot) for meeting in traffic.under_way for bot in meeting]] = False
    nearness = 1 / (1 + np.abs(model.mu[:, None] - model.mu[None, :]))
    while is_idle.any():
        tables.append(seats.best_table(nearness * (1.0 * is_idle[:, None] + is_idle[None, :])))
        is_idle[tables[-1]] = False
    return [tuple(sorted(names[bot] for bot in table)) for table in tables]


class _Seats:
    """Which bots can sit together, and at what cost."""

    def __init__(self, names: Sequence[str], field: Field, players: int, traffic: Traffic) -> None:
        games = sorted({game for own in field.values() for game in own})
        offers = [() if name in traffic.resting else field.get(name, ()) for name in names]
        plays = np.array([[game in own for own in offers] for game in games])
        self._plays = plays[plays.sum(axis=1) >= players]  # A row for each game with enough bots for a table.
        self._players = players
        self._costs = np.array([traffic.seconds.get(name, 1.0) for name in names])
        self.can_meet = (self._plays.T @ self._plays) & ~np.eye(len(names), dtype=bool)

    def best_table(self, gains: Array) -> list[int]:
        """The two with the most gain for their cost, and then each bot that adds most to that."""
        gains = np.where(self.can_meet, gains, -np.inf)
        table = list(divmod(_first_best(gains / (self._costs[:, None] + self._costs[None, :])), len(gains)))
        gain = gains[table[0], table[1]]
        while len(table) < self._players:
            fits = self._plays[self._plays[:, table].all(axis=1)].any(axis=0)
            with_each = np.where(fits, gain + gains[table].sum(axis=0), -np.inf)
            table.append(_first_best(with_each / (self._costs[table].sum() + self._costs)))
            gain = with_each[table[-1]]
        return table


def _first_best(values: Array) -> int:
    """So that rounding, which differs between machines, breaks no tie."""
    return int((values >= values.max() * (1 - 1e-6)).argmax())


class _Doubt:
    """A game between two bots shrinks the variance of every gap between two bots, as the covariance gives.

    Each gap counts by how fast that lowers the chance of having its two bots the wrong way round.
    """

    def __init__(self, model: Model, can_meet: Array, games_a_table: int) -> None:
        self._covariance = np.linalg.inv(model.information)
        self._information = games_a_table * model.information_of_a_game
        gaps = np.abs(model.mu[:, None] - model.mu[None, :])
        errors = np.sqrt(_of_differences(self._covariance) + 1e-12)
        is_open = can_meet & (gaps < APART * errors) & (gaps + 2 * errors > LEVEL)
        self.remains = bool(is_open.any())
        # A wrong order matters less the closer the two are, which keeps equal bots from taking every game.
        urgency = is_open * np.exp(-((gaps / errors) ** 2) / 2) / errors
        self._exposure = self._covariance @ (np.diag(urgency.sum(axis=1)) - urgency) @ self._covariance

    def gains(self) -> Array:
        """Of a table, for each two bots."""
        saturation = 1 + self._information * _of_differences(self._covariance)
        return _of_differences(self._exposure) * self._information / saturation

    def suppose_played(self, table: Sequence[int]) -> None:
        """For each two of its bots, the rank-one update of Sherman and Morrison."""
        for index, one in enumerate(table):
            for other in table[:index]:
                pull, information = self._covariance[one] - self._covariance[other], self._information[one, other]
                weight = information / (1 + information * (pull[one] - pull[other]))
                echo = self._exposure[one] - self._exposure[other]
                mixed = np.outer(pull, weight * echo - weight**2 * (echo[one] - echo[other]) * pull / 2)
                self._exposure -= mixed + mixed.T
                self._covariance -= weight * np.outer(pull, pull)


def _of_differences(matrix: Array) -> Array:
    """The quadratic form at each difference of two unit vectors."""
    diagonal = np.diag(matrix)
    return np.maximum(diagonal[:, None] + diagonal[None, :] - 2 * matrix, 0)
