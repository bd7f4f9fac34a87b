"""A match of mirrored deals between two bots, which stops when it has its answer."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from arena.entrants.entrant import Say
from arena.league.running import Observer
from arena.stats.intervals import Tally
from arena.stats.sequential import FALSE_ALARMS, MISSES, SequentialTest
from arena.store.records import Fault, UnitResult

BLOCK_SIZE = 10
MOST_DEALS = 20_000


class Match(Observer):
    """Scores are the first bot's."""

    def __init__(
        self,
        first: str,
        second: str,
        margin: float,
        stop_early: bool,
        show: Callable[["Match"], None],
        say: Say,
    ) -> None:
        self.first, self.second = first, second
        self.test = SequentialTest(margin)
        self.by_game: dict[str, Tally] = defaultdict(Tally)
        self.record: Counter[str] = Counter(wins=0, draws=0, losses=0)
        self.faults: Counter[str] = Counter({first: 0, second: 0})
        self.first_fault: dict[str, Fault] = {}
        self.interrupted = False
        self._stop_early, self._show, self._say = stop_early, show, say

    def say(self, message: str) -> None:
        self._say(message)

    def stored(self, game: str, rotations: list[UnitResult]) -> None:
        for pair in zip(*(unit.games for unit in rotations), strict=True):
            total = 0.0
            for record in pair:
                seat = record.seats.index(self.first)
                score = (record.ranks[1 - seat] - record.ranks[seat] + 1) / 2
                self.record[{1.0: "wins", 0.5: "draws", 0.0: "losses"}[score]] += 1
                self.by_game[game].add(record.deal, score)
                total += score
                for fault in record.faults:
                    self.faults[record.seats[fault.seat]] += 1
                    self.first_fault.setdefault(record.seats[fault.seat], fault)
            self.test.add(total / 2)
        self._show(self)

    def has_seen_enough(self) -> bool:
        return self._stop_early and self.test.look()

    @property
    def verdict(self) -> str:
        """A match of fixed length is judged by its interval, since it looked only once."""
        if self.interrupted:
            return "undecided"
        if self._stop_early:
            return self.test.verdict
        _, low, high, _ = self.test.pairs.share()
        if low > 0.5 or high < 0.5:
            return "better" if low > 0.5 else "worse"
        return "level" if max(high - 0.5, 0.5 - low) < self.test.margin else "undecided"

    def summary(self) -> dict[str, Any]:
        def scored(tally: Tally) -> dict[str, float]:
            return dict(zip(("score", "low", "high"), tally.share(), strict=False))

        return {
            "a": self.first,
            "b": self.second,
            "verdict": self.verdict,
            **scored(self.test.pairs),
            "games": self.record.total(),
            **self.record,
            "by_game": {game: {**scored(tally), "games": int(tally.count)} for game, tally in self.by_game.items()},
            "faults": dict(self.faults),
            "margin": self.test.margin,
            "false_alarm_rate": FALSE_ALARMS,
            "miss_rate": MISSES,
        }
