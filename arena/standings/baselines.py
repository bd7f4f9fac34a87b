"""Tests each version against each baseline, with the sequential test of `arena versus`."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from arena.formats.format import Field, Workload
from arena.stats.intervals import Estimate
from arena.stats.luck import sum_scores
from arena.stats.sequential import SequentialTest
from arena.store.outcomes import Array, Outcomes
from arena.store.reader import Store
from arena.store.state import Night

MARGIN = 0.05
DEALS_PER_LOOK = 10
UNDECIDED = "undecided"


class BaselineResult(NamedTuple):
    """How a version did against a baseline. It is stored by position."""

    verdict: str = UNDECIDED
    score: Estimate | None = None
    """From the deals up to the verdict. None if they have not met."""


class _PairTest:
    """Looks after every 10 deals of each game. So the verdict does not depend on how the games were split up."""

    def __init__(self, games: Sequence[str]) -> None:
        self.scores: dict[str, Array] = {game: np.empty(0) for game in games}
        self._test, self._deals_seen = SequentialTest(MARGIN), 0

    @property
    def is_decided(self) -> bool:
        return self._test.verdict != UNDECIDED

    @property
    def deals(self) -> int:
        """The number of deals in the game that has the fewest."""
        return min(map(len, self.scores.values()))

    def add(self, game: str, scores: Array) -> None:
        self.scores[game] = np.concatenate([self.scores[game], scores])
        while not self.is_decided and self._deals_seen + DEALS_PER_LOOK <= self.deals:
            self._deals_seen += DEALS_PER_LOOK
            sums = sum_scores(*(each[: self._deals_seen] for each in self.scores.values()))
            self._test.evaluate_totals(sums.deals, sums.total, sums.stopping_variance)

    def result(self) -> BaselineResult:
        deals = self._deals_seen if self.is_decided else self.deals
        score = sum_scores(*(each[:deals] for each in self.scores.values())).estimate() if deals else None
        return BaselineResult(self._test.verdict, score)


class BaselineTests:
    """The tests of the versions that play on one night. A bot is named by its key."""

    def __init__(self, store: Store, night: Night) -> None:
        names, entrants = store.state.baselines.names, [store.entrants[key] for key in night.playing]
        self._baselines = [entrant.key for entrant in entrants if entrant.bot in names]
        self._tests = {
            (entrant.key, baseline): _PairTest(games)
            for entrant in entrants
            for baseline in self._baselines
            if entrant.bot not in names
            and (
                games := [
                    game
                    for game in store.game_ids
                    if game in entrant.games and game in store.entrants[baseline].games
                ]
            )
        }
        for part in store.counted_parts(night) if self._tests else ():
            self.add(part)

    def add(self, games: Outcomes) -> None:
        """The games must be whole deals. If they come with their luck, it is taken out."""
        games = games.where(games.has_any(self._baselines))
        is_baseline, columns = np.array([name in self._baselines for name in games.names]), []
        for one, other, score, luck in games.duels():
            for bot, rival, own in ((one, other, score - luck), (other, one, 1 - score + luck)):
                rows = np.column_stack([bot, rival, games.games, games.deals, own])
                columns.append(rows[is_baseline[rival] & ~is_baseline[bot]])
        rows = np.concatenate(columns)
        deals, deal_of, sizes = np.unique(
            rows[:, :4].astype(np.int64), axis=0, return_inverse=True, return_counts=True
        )
        means = np.bincount(deal_of.ravel(), rows[:, 4]) / sizes
        pairs, starts = np.unique(deals[:, :3], axis=0, return_index=True)
        for (bot, rival, game), scores in zip(pairs.tolist(), np.split(means, starts[1:]), strict=False):
            test = self._tests.get((games.names[bot], games.names[rival]))
            if test and not test.is_decided and games.game_ids[game] in test.scores:
                test.add(games.game_ids[game], scores)

    def results(self) -> dict[str, dict[str, BaselineResult]]:
        by_version: dict[str, dict[str, BaselineResult]] = defaultdict(dict)
        for (key, baseline), test in self._tests.items():
            by_version[key][baseline] = test.result()
        return by_version

    def next_meetings(self, field: Field, players: int, workload: Workload, most: int) -> list[tuple[str, ...]]:
        """Return tables for the undecided pairs, with the fewest deals first."""
        undecided = [pair for pair, test in self._tests.items() if not test.is_decided]
        undecided.sort(key=lambda pair: self._tests[pair].deals)
        # Spare seats go to the other baselines, and then to the bots that still need their tests.
        fillers = dict.fromkeys([*self._baselines, *(key for key, _ in undecided), *field])
        available = {key: field[key] for key in fillers if key in field and key not in workload.resting}
        seated = [set(meeting) for meeting in workload.in_progress]
        meetings: list[tuple[str, ...]] = []
        for pair in undecided:
            if len(meetings) == most:
                break
            if any(key not in available for key in pair) or any(bots.issuperset(pair) for bots in seated):
                continue
            if len(table := _fill_table(pair, self._tests[pair].scores, available, players)) == players:
                meetings.append(tuple(sorted(table)))
                seated.append(set(table))
                for key in table:  # These now come last for the spare seats.
                    if key not in self._baselines:
                        available[key] = available.pop(key)
        return meetings


def _fill_table(
    pair: tuple[str, str], games: Collection[str], available: Mapping[str, Sequence[str]], players: int
) -> list[str]:
    others = (key for key, own_games in available.items() if key not in pair and set(games) <= set(own_games))
    return [*pair, *islice(others, players - len(pair))]
