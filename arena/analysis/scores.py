"""Adds up one bot's scores in a match, both as played and with the luck taken out."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

import numpy as np

from arena.stats import luck
from arena.stats.blend import StyleBlend
from arena.stats.luck import ScoreSums
from arena.store.outcomes import Array
from arena.store.records import GameRecord, UnitResult, in_schedule_order, lucks_in_schedule_order


def score_of(record: GameRecord, bot: str) -> float:
    """Return the share of the other seats that the bot finished above. A shared place counts half."""
    others = list(record.ranks)
    own_rank = others.pop(record.seats.index(bot))
    return fmean([1.0 if own_rank < other else 0.5 if own_rank == other else 0.0 for other in others])


class BotScores:
    """One bot's scores. Where luck was not measured, the adjusted scores are the plain ones."""

    def __init__(self, bot: str) -> None:
        self._bot = bot
        self._blends: dict[str, StyleBlend] = defaultdict(StyleBlend)
        self.plain_scores: dict[str, Array] = defaultdict(lambda: np.zeros(0))
        self.adjusted_scores: dict[str, Array] = defaultdict(lambda: np.zeros(0))
        """Both have the mean score of each deal. They are by kind of table, which is usually the game id."""
        self.play_seconds = self.luck_seconds = 0.0

    def add(self, table: str, rotations: Sequence[UnitResult]) -> None:
        games, players = in_schedule_order(rotations), len(rotations)
        plain = adjusted = np.array([score_of(game, self._bot) for game in games])
        if lucks := lucks_in_schedule_order(rotations):
            by_pair = self._blends[table].blend(games, [measured.by_pair for measured in lucks])
            adjusted = plain - (by_pair * list(map(self._sides, games))).sum(axis=1) / (players - 1)
        for scores, more in ((self.plain_scores, plain), (self.adjusted_scores, adjusted)):
            scores[table] = np.append(scores[table], more.reshape(-1, players).mean(axis=1))
        self.play_seconds += sum(unit.play_seconds for unit in rotations)
        self.luck_seconds += sum(unit.luck_seconds for unit in rotations)

    def _sides(self, game: GameRecord) -> list[int]:
        """Return, for each pair of seats: 1 if the bot has the lower seat, -1 if the higher, and otherwise 0."""
        return [(lower == self._bot) - (higher == self._bot) for lower, higher in combinations(game.seats, 2)]

    def plain(self, *tables: str) -> ScoreSums:
        """Return the scores as played at those kinds of table. The default is every kind."""
        return luck.sum_scores(*(self.plain_scores[table] for table in tables or self.plain_scores))

    def adjusted(self, *tables: str) -> ScoreSums:
        """Return the adjusted scores at those kinds of table. The default is every kind."""
        return luck.sum_scores(*(self.adjusted_scores[table] for table in tables or self.adjusted_scores))

    @property
    def saving(self) -> float:
        """The plain score's variance divided by the adjusted score's. It needs that many times more deals."""
        return self.plain().variance / self.adjusted().variance
