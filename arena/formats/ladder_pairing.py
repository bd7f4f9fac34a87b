"""Chooses a ladder's tables: those that would reduce the uncertainty of the ranking the most."""

from collections.abc import Sequence

import numpy as np

from arena.formats.format import Field, Workload
from arena.stats.noise import laplacian, of_differences
from arena.stats.rank_ranges import is_beyond_doubt
from arena.stats.ratings import RatingModel
from arena.stats.update import GAME_SPREAD
from arena.store.outcomes import Array

LEVEL_GAP = 0.05 * GAME_SPREAD
"""Two bots that almost surely score 48 to 52% against each other are level, and need no more games."""
NO_WORKLOAD = Workload({}, (), ())


def choose_meetings(
    model: RatingModel, names: Sequence[str], field: Field, games_per_table: int, workload: Workload = NO_WORKLOAD
) -> list[tuple[str, ...]]:
    """Return one round's meetings, or none if every pair that can meet is settled or level."""
    seats = _TableBuilder(names, field, model.results.players, workload)
    uncertainty = _Uncertainty(model, seats.can_meet, games_per_table)
    if not uncertainty.remains:
        return []
    numbers = {name: number for number, name in enumerate(names)}
    for meeting in workload.in_progress:
        uncertainty.assume_played([numbers[bot] for bot in meeting])
    tables = []
    for _ in range(max(len(field) // model.results.players, 1)):
        tables.append(seats.best_table(uncertainty.gains()))
        uncertainty.assume_played(tables[-1])
    return list(dict.fromkeys(tuple(sorted(names[bot] for bot in table)) for table in tables))


def seat_idle_bots(
    model: RatingModel, names: Sequence[str], field: Field, workload: Workload
) -> list[tuple[str, ...]]:
    """Return a table for each bot that has no games in the model, against the closest-rated opponents."""
    seats, tables = _TableBuilder(names, field, model.results.players, workload), []
    is_idle = seats.can_meet.any(axis=1)
    is_idle[model.results.bots.ravel()] = False
    is_idle[[names.index(bot) for meeting in workload.in_progress for bot in meeting]] = False
    nearness = 1 / (1 + np.abs(model.mu[:, None] - model.mu[None, :]))
    while is_idle.any():
        tables.append(seats.best_table(nearness * (1.0 * is_idle[:, None] + is_idle[None, :])))
        is_idle[tables[-1]] = False
    return [tuple(sorted(names[bot] for bot in table)) for table in tables]


class _TableBuilder:
    """Knows which bots can share a table, and how much time each bot costs."""

    def __init__(self, names: Sequence[str], field: Field, players: int, workload: Workload) -> None:
        games = sorted({game for bot_games in field.values() for game in bot_games})
        available = [() if name in workload.resting else field.get(name, ()) for name in names]
        plays = np.array([[game in bot_games for bot_games in available] for game in games])
        self._plays = plays[plays.sum(axis=1) >= players]  # A row for each game with enough bots for a table.
        self._players = players
        self._costs = np.array([workload.seconds.get(name, 1.0) for name in names])
        self.can_meet = (self._plays.T @ self._plays) & ~np.eye(len(names), dtype=bool)

    def best_table(self, gains: Array) -> list[int]:
        """Pick the pair with the most gain per cost, and then the best bot for each remaining seat."""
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
    """Return the index of the first near-maximum, so that machine-dependent rounding never breaks a tie."""
    return int((values >= values.max() * (1 - 1e-6)).argmax())


class _Uncertainty:
    """Estimates how much each possible game would reduce the uncertainty of the ranking.

    A game shrinks the variance of the rating gap of every pair, through the covariance. Each gap is weighted by how
    fast that lowers the probability that its two bots are in the wrong order.
    """

    def __init__(self, model: RatingModel, can_meet: Array, games_per_table: int) -> None:
        self._covariance = model.noise.covariance(model.mu, model.information)
        per_table = games_per_table * model.information_per_game
        self._information = model.noise.usable_information(model.mu, model.information, per_table)
        gaps = np.abs(model.mu[:, None] - model.mu[None, :])
        errors = np.sqrt(of_differences(self._covariance) + 1e-12)
        is_open = can_meet & ~is_beyond_doubt(gaps, errors) & (gaps + 2 * errors > LEVEL_GAP)
        self.remains = bool(is_open.any())
        # A wrong order matters less the closer the two are, which keeps equal bots from taking every game.
        weights = is_open * np.exp(-((gaps / errors) ** 2) / 2) / errors
        self._sensitivity = self._covariance @ laplacian(weights) @ self._covariance

    def gains(self) -> Array:
        """Return the gain from one more table, for each pair of bots."""
        saturation = 1 + self._information * of_differences(self._covariance)
        return of_differences(self._sensitivity) * self._information / saturation

    def assume_played(self, table: Sequence[int]) -> None:
        """Update the covariance as if the table had been played, with a Sherman-Morrison update for each pair."""
        for index, one in enumerate(table):
            for other in table[:index]:
                direction = self._covariance[one] - self._covariance[other]
                information = self._information[one, other]
                weight = information / (1 + information * (direction[one] - direction[other]))
                response = self._sensitivity[one] - self._sensitivity[other]
                correction = weight**2 * (response[one] - response[other]) * direction / 2
                mixed = np.outer(direction, weight * response - correction)
                self._sensitivity -= mixed + mixed.T
                self._covariance -= weight * np.outer(direction, direction)
