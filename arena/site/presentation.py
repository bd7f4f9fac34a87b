"""The order in which a presentation reveals a league's matches.

Each match takes two steps. The first introduces it, and the second shows its result. The page has everything, and
static/presentation.js hides each part until its step.
"""

from itertools import groupby

from arena.reports.rounds import MatchSummary, RoundsReport


class Presentation:
    def __init__(self, rounds: RoundsReport) -> None:
        self.matches: list[MatchSummary] = []
        """A match for third place comes before the final. A bye is not presented."""
        for _, in_round in groupby(rounds.matches, key=lambda match: match.round):
            played = [match for match in in_round if not match.is_bye]
            self.matches += sorted(played, key=lambda match: match.title == played[0].title)
        self._result_steps = {match.key: 2 * index + 1 for index, match in enumerate(self.matches)}
        self._bracket = rounds.bracket
        self.last_step = max(2 * len(self.matches) - 1, 0)

    def result_step(self, match: MatchSummary) -> int:
        return self._result_steps[match.key]

    def slot_step(self, column: int, slot: int) -> int:
        """Return the step at which a slot of the bracket is known. The column after the last has the champion."""
        if column == 0:
            return 0
        match = self._bracket[column - 1].pairs[slot].match
        if match and match.key in self._result_steps:
            return self.result_step(match)
        return max(self.slot_step(column - 1, 2 * slot), self.slot_step(column - 1, 2 * slot + 1))
