"""What each round's games add up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from arena.stats.crosstable import Pair
from arena.store.outcomes import Outcomes


class RoundTotals:
    def __init__(self) -> None:
        self.games = 0
        self.by_bot: dict[str, float] = defaultdict(float)
        self.scores: dict[Pair, float] = defaultdict(float)
        """The first bot's, against the second."""
        self.meetings: Counter[Pair] = Counter()
        """How many games each two have had."""

    def add(self, games: Outcomes) -> None:
        self.games += len(games)
        scores, meetings = games.pair_totals()
        for one, other in np.argwhere(meetings).tolist():
            pair, score = (games.names[one], games.names[other]), float(scores[one, other])
            self.by_bot[pair[0]] += score
            self.scores[pair] += score
            self.meetings[pair] += int(meetings[one, other])


def round_totals(parts: Iterable[Outcomes]) -> dict[int, RoundTotals]:
    """A round that has no games yet can be looked up too."""
    rounds: dict[int, RoundTotals] = defaultdict(RoundTotals)
    for part in parts:
        for number, games in part.by_round().items():
            rounds[number].add(games)
    return rounds
