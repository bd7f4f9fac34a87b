"""When to stop a match between two bots.

Two sequential probability ratio tests run on the mean score of each mirrored pair of games: "level"
against "the first is better by the margin", and against "the second is". The likelihood is the normal
approximation that chess engine testers use (Van den Bergh's generalised SPRT).
"""

from dataclasses import dataclass, field
from math import log

from arena.stats.intervals import Tally

FALSE_ALARMS = 0.05
"""How often equal bots are called different, either way round."""
MISSES = 0.05
"""How often a lead of the margin is called no difference."""
ACCEPT = log((1 - MISSES) / (FALSE_ALARMS / 2))
REJECT = log(MISSES / (1 - FALSE_ALARMS / 2))


@dataclass
class SequentialTest:
    margin: float
    pairs: Tally = field(default_factory=Tally)
    verdict: str = "undecided"
    """better, worse or level once it is known; it then stays."""
    _ruled_out: set[int] = field(default_factory=set)

    def add(self, score: float) -> None:
        self.pairs.add(self.pairs.deals, score)

    def look(self) -> bool:
        """Whether there is a verdict, by the scores that have been added."""
        count, total = self.pairs.deals, self.pairs.total
        # One imagined pair won and one lost keep the variance above 0.
        variance = (self.pairs.total_squares + 1) / (count + 2) - ((total + 1) / (count + 2)) ** 2
        return self.look_at(count, total, variance)

    def look_at(self, count: int, total: float, variance: float) -> bool:
        """The same, for scores that are kept elsewhere. The variance is of one."""
        for direction, verdict in ((1, "better"), (-1, "worse")):
            if self.verdict == "undecided" and direction not in self._ruled_out:
                ratio = self.margin * (direction * (total - count / 2) - count * self.margin / 2) / variance
                if ratio >= ACCEPT:
                    self.verdict = verdict
                elif ratio <= REJECT:
                    self._ruled_out.add(direction)
        if len(self._ruled_out) == 2:
            self.verdict = "level"
        return self.verdict != "undecided"
