"""Swiss points and tie-breaks."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from arena.stats.totals import RoundTotals
from arena.store.stages import Stage

Meeting = Mapping[str, float]
"""The bots of one table, each with its total score there. One bot alone is a bye."""


@dataclass
class SwissStanding:
    points: float = 0.0
    buchholz: float = 0.0
    """The sum of its opponents' points."""
    sonneborn_berger: float = 0.0
    """Like `buchholz`, but an opponent counts in full if beaten, and half if drawn."""
    byes: int = 0
    results: list[tuple[str, float]] = field(default_factory=list)

    @property
    def order(self) -> tuple[float, float, float]:
        return -self.points, -self.buchholz, -self.sonneborn_berger


def _result(meeting: Meeting, bot: str, other: str) -> float:
    is_tied = meeting[bot] == meeting[other] > 0  # Two bots with no score at all forfeited every game.
    return 1.0 if meeting[bot] > meeting[other] else 0.5 if is_tied else 0.0


def points_earned(meeting: Meeting, bot: str) -> float:
    """A table is worth the share of its other bots that were outscored, and a tie counts half. A bye is worth 1."""
    others = [other for other in meeting if other != bot]
    return sum(_result(meeting, bot, other) for other in others) / len(others) if others else 1.0


def standings(bots: Sequence[str], meetings: Iterable[Meeting], players: int) -> dict[str, SwissStanding]:
    """Return each bot's points and tie-breaks, with the best bot first.

    For the tie-breaks, a bye is a win over a table of bots with one's own points, as in FIDE's C.07 of 2023, 16.4.
    """
    table = {bot: SwissStanding() for bot in bots}
    for meeting in meetings:
        for bot in meeting:
            table[bot].points += points_earned(meeting, bot)
            table[bot].byes += 1 if len(meeting) == 1 else 0
        for bot, other in permutations(meeting, 2):
            table[bot].results.append((other, _result(meeting, bot, other)))
    for bot, standing in table.items():  # Thirds add up inexactly, so sums are rounded before they are compared.
        results = standing.results + [(bot, 1.0)] * standing.byes * (players - 1)
        standing.buchholz = round(sum(table[other].points for other, _ in results), 6)
        standing.sonneborn_berger = round(sum(table[other].points * result for other, result in results), 6)
    for standing in table.values():
        standing.points = round(standing.points, 6)
    return dict(sorted(table.items(), key=lambda item: item[1].order))


def meetings_of(
    stages: Sequence[Stage], rounds: Mapping[int, RoundTotals], disqualified: Collection[str]
) -> list[Meeting]:
    """Return the meetings of every complete round. A bot that met a disqualified bot counts as having had a bye."""
    meetings: list[Meeting] = []
    for stage in (stage for stage in stages if stage.meetings):
        played = rounds[stage.round]
        if played.games != stage.games_without(disqualified):
            continue
        for bots in stage.meetings:
            scores = {bot: played.by_bot[bot] for bot in bots if bot not in disqualified}
            meetings += [scores] if len(scores) == len(bots) else [{bot: 0.0} for bot in scores]
    return meetings
