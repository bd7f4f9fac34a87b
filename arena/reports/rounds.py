"""Who met whom in each round, and how it went."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from arena import advice
from arena.errors import InputError
from arena.formats.format import Format, Pairing
from arena.formats.registry import FORMATS
from arena.standings.results import SnapshotResults, stored_plan
from arena.stats.crosstable import Pair, Pairs
from arena.stats.intervals import Tally
from arena.stats.round_totals import RoundTotals
from arena.store.reader import Store


class Meeting(NamedTuple):
    """A row of `arena rounds --format json`."""

    round: int
    title: str
    bots: list[str | None]
    """The best first, once it is over."""
    scores: list[float]
    games: int
    finished: bool
    winner: str | None
    within_noise: bool
    """Whether the first two's score against each other is within noise of 50%."""
    remark: str


@dataclass(frozen=True)
class Rounds:
    meetings: list[Meeting]
    bracket: Sequence[Sequence[str | None]]
    seeds: dict[str, int]
    disqualified: list[str]

    def close_wins(self) -> set[tuple[int, str | None]]:
        """The round and the winner of each match that is within noise."""
        return {(meeting.round, meeting.winner) for meeting in self.meetings if meeting.within_noise}


def _meeting(pairing: Pairing, totals: RoundTotals, tallies: Mapping[Pair, Tally]) -> Meeting:
    bots = list(pairing.bots)
    scores = {bot: float(sum(totals.scores[bot, other] for other in bots)) for bot in bots}
    if pairing.is_over:
        bots.sort(key=lambda bot: (bot != pairing.winner, -scores[bot]))
    tally = tallies.get((bots[0], bots[1])) if len(bots) > 1 else None
    leads = pairing.is_over and (len(bots) == 1 or scores[bots[0]] > scores[bots[1]])
    return Meeting(
        round=pairing.round,
        title=pairing.title,
        bots=[bot or None for bot in bots],
        scores=[scores[bot] for bot in bots] if tally else [],
        games=totals.meetings[bots[0], bots[1]] if tally else 0,
        finished=pairing.is_over,
        winner=pairing.winner or (bots[0] if leads else None),
        within_noise=bool(tally and tally.share().could_be_even),
        remark=pairing.remark,
    )


def _pairs_by_round(store: Store) -> dict[int, Pairs]:
    rounds: dict[int, Pairs] = defaultdict(Pairs)
    for part in store.counted_parts():
        for number, games in part.by_round().items():
            rounds[number].add(games)
    return rounds


def has_rounds(store: Store) -> bool:
    form = FORMATS.if_installed(store.settings.format) or Format()
    return not store.excerpt and (form.is_seeded or store.has_meetings())


def rounds(store: Store) -> Rounds:
    store.insist_that_it_is_whole("a list of rounds")
    if not has_rounds(store):
        crosstable = advice.command("leaderboard", store.folder.parent, store.name, flags=("--crosstable",))
        raise InputError(f"{store.name} has no rounds of matches. For each pair's score, run:\n  {crosstable}")
    form = FORMATS.if_installed(store.settings.format) or Format()
    plan, results, pairs = stored_plan(store), SnapshotResults(store), _pairs_by_round(store)
    meetings: list[Meeting] = []
    for number, pairings in groupby(form.pairings(plan, results), key=lambda pairing: pairing.round):
        tallies = pairs[number].tallies()
        meetings += (_meeting(pairing, results.totals[number], tallies) for pairing in pairings)
    seeds = {bot: seed for seed, bot in enumerate(results.entrants, 1)}
    return Rounds(meetings, form.bracket(plan, results), seeds, store.disqualified)
