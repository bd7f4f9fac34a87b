"""How a game itself behaves: who its seats and suits favour, how long it lasts, and what happens in it."""

from collections.abc import Collection

import numpy as np

from arena.stats.intervals import Estimate, Tally
from arena.store.figures import Figures
from arena.store.outcomes import Array, Outcomes
from arena.store.reader import Store

WINS, ENDINGS, PER_GAME = "wins", "endings", "per game"
SHARED = "shared"

Measures = dict[tuple[str, str], Estimate]
"""By group and label."""


class Sample:
    """Some of a league's games, all of one kind."""

    def __init__(self, outcomes: Outcomes, figures: Figures, chosen: Array, rotations: int) -> None:
        self._rows = np.flatnonzero(chosen)
        self._outcomes, self._figures = outcomes.where(self._rows), figures
        self._deals = self._rows // rotations  # A deal's games are stored together.
        self._deals -= self._deals[0]
        self._sharers = sum(ranks == 1 for ranks in self._outcomes.ranks.T)

    def _tally(self, counts: Array, totals: Array) -> Tally:
        return Tally.of_deals(np.bincount(self._deals, counts), np.bincount(self._deals, totals))

    def wins(self, bot: int | None = None) -> Measures:
        """Of that bot, or of any. A win is a first place, split if it is shared, and never a forfeit."""
        games, seats = self._outcomes, range(self._outcomes.players)
        won = [((games.ranks[:, seat] == 1) & (games.faults[:, seat] == 0)) / self._sharers for seat in seats]
        sits = [np.full(len(games), True) if bot is None else games.seats[:, seat] == bot for seat in seats]
        tallies = {f"seat {seat}": self._tally(sits[seat], sits[seat] * won[seat]) for seat in seats}
        for label, all_bits in sorted(self._figures.labels.items()):
            if (bits := all_bits[self._rows]).any():
                has = [sits[seat] & (bits >> seat & 1 > 0) for seat in seats]
                tallies[label] = self._tally(sum(has), sum(has[seat] * won[seat] for seat in seats))
        return {(WINS, label): tally.share() for label, tally in tallies.items() if tally.count}

    def measures(self) -> Measures:
        measures = self.wins()
        measures[ENDINGS, SHARED] = self._tally(np.ones(len(self._rows)), self._sharers != 1).share()
        for name, all_values in self._figures.numbers.items():
            values = all_values[self._rows]
            if (is_given := ~np.isnan(values)).any():
                measures[PER_GAME, name] = self._tally(is_given, np.where(is_given, values, 0)).mean()
        return measures


def samples(store: Store, outcomes: Outcomes, chosen: Array) -> dict[str, Sample]:
    """For each game of which some are chosen. `outcomes` are all that the store has."""
    figures = store.figures(chosen)
    by_game = {game: chosen & (outcomes.games == index) for index, game in enumerate(outcomes.game_ids)}
    return {
        game: Sample(outcomes, figures, own, outcomes.players) for game, own in sorted(by_game.items()) if own.any()
    }


def balance(store: Store, among: Collection[str]) -> dict[str, Measures]:
    """Of the games among those bots. Forfeits say nothing of the rules, so they are left out."""
    outcomes = store.outcomes()
    chosen = outcomes.among(among) & ~outcomes.faults.any(axis=1)
    return {game: sample.measures() for game, sample in samples(store, outcomes, chosen).items()}
