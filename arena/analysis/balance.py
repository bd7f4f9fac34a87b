"""Measures the balance of a game: which seats and suits win, how long it lasts, and what happens in it."""

from collections.abc import Collection

import numpy as np

from arena.engine.packed import CAPPED_FIGURE
from arena.stats.intervals import Estimate, Tally
from arena.store.figures import Figures
from arena.store.outcomes import Array, Outcomes
from arena.store.reader import Store

WINS, ENDINGS, PER_GAME = "wins", "endings", "per game"
SHARED = "shared"

Measures = dict[tuple[str, str], Estimate]
"""By group and label."""


class GameSample:
    """A selection of played games that all have the same game id."""

    def __init__(self, outcomes: Outcomes, figures: Figures, chosen: Array, rotations: int) -> None:
        self._rows = np.flatnonzero(chosen)
        self._outcomes, self._figures = outcomes.where(self._rows), figures
        self._deals = self._rows // rotations  # A deal's games are stored together.
        self._deals -= self._deals[0]
        self._first_place_counts = sum(ranks == 1 for ranks in self._outcomes.ranks.T)

    def _tally(self, counts: Array, totals: Array) -> Tally:
        return Tally.from_deals(np.bincount(self._deals, counts), np.bincount(self._deals, totals))

    def wins(self, bot: int | None = None) -> Measures:
        """Return the win rate by seat and by label, for that bot or for any. A win is split if it is shared."""
        games, seats = self._outcomes, range(self._outcomes.players)
        won = [
            ((games.ranks[:, seat] == 1) & (games.faults[:, seat] == 0)) / self._first_place_counts
            for seat in seats
        ]
        is_seated = [np.full(len(games), True) if bot is None else games.seats[:, seat] == bot for seat in seats]
        tallies = {f"seat {seat}": self._tally(is_seated[seat], is_seated[seat] * won[seat]) for seat in seats}
        for label, all_bits in sorted(self._figures.labels.items()):
            if (bits := all_bits[self._rows]).any():
                has = [is_seated[seat] & (bits >> seat & 1 > 0) for seat in seats]
                tallies[label] = self._tally(sum(has), sum(has[seat] * won[seat] for seat in seats))
        return {(WINS, label): tally.share() for label, tally in tallies.items() if tally.count}

    def measures(self) -> Measures:
        measures = self.wins()
        numbers = {name: values[self._rows] for name, values in self._figures.numbers.items()}
        is_undecided = (self._first_place_counts != 1) | (numbers.pop(CAPPED_FIGURE, 0) == 1)
        measures[ENDINGS, SHARED] = self._tally(np.ones(len(self._rows)), is_undecided).share()
        for name, values in numbers.items():
            if (is_known := ~np.isnan(values)).any():
                measures[PER_GAME, name] = self._tally(is_known, np.where(is_known, values, 0)).mean()
        return measures


def samples(store: Store, outcomes: Outcomes, chosen: Array) -> dict[str, GameSample]:
    """Return a sample for each game id in the mask `chosen`. `outcomes` must start at the first block."""
    figures = store.figures(chosen)
    by_game = {game: chosen & (outcomes.games == index) for index, game in enumerate(outcomes.game_ids)}
    return {
        game: GameSample(outcomes, figures, is_in_game, outcomes.players)
        for game, is_in_game in sorted(by_game.items())
        if is_in_game.any()
    }


def measure_balance(store: Store, among: Collection[str]) -> dict[str, Measures]:
    """Measure the games among those bots. Forfeits say nothing about the rules, so they are left out."""
    outcomes = store.outcomes()
    chosen = outcomes.among(among) & ~outcomes.faults.any(axis=1)
    return {game: sample.measures() for game, sample in samples(store, outcomes, chosen).items()}
