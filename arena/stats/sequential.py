"""Decides when to stop a match between two bots.

Two sequential probability ratio tests run on the mean score of each mirrored pair of games: "level" against "the
first is better by the margin", and against "the second is". The likelihood is the normal approximation that chess
engine testers use (Van den Bergh's generalised SPRT).
"""

from dataclasses import dataclass, field
from math import log

from arena.stats.intervals import Tally

FALSE_POSITIVE_RATE = 0.05
"""The probability that equal bots are reported as different, in either direction."""
FALSE_NEGATIVE_RATE = 0.05
"""The probability that a lead equal to the margin is reported as no difference."""
ACCEPT = log((1 - FALSE_NEGATIVE_RATE) / (FALSE_POSITIVE_RATE / 2))
REJECT = log(FALSE_NEGATIVE_RATE / (1 - FALSE_POSITIVE_RATE / 2))


@dataclass
class SequentialTest:
    margin: float
    pairs: Tally = field(default_factory=Tally)
    verdict: str = "undecided"
    """Becomes "better", "worse" or "level", and then never changes."""
    _ruled_out: set[int] = field(default_factory=set)

    def add(self, score: float) -> None:
        self.pairs.add(self.pairs.deals, score)

    def evaluate_scores(self) -> bool:
        """Test the scores added so far, and return whether there is a verdict."""
        count, total = self.pairs.deals, self.pairs.total
        # One won and one lost pseudo-pair keep the variance above 0.
        variance = (self.pairs.total_squares + 1) / (count + 2) - ((total + 1) / (count + 2)) ** 2
        return self.evaluate_totals(count, total, variance)

    def evaluate_totals(self, count: int, total: float, variance: float) -> bool:
        """Like `evaluate_scores`, for scores that are stored elsewhere. `variance` is that of a single score."""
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
