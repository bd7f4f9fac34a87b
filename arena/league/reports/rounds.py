"""Who met whom in each round, and how it went."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from arena import advice
from arena.errors import InputError
from arena.formats.format import Format, Pairing
from arena.formats.registry import FORMATS
from arena.league.results import StoredResults, stored_plan
from arena.stats.crosstable import pair_tallies
from arena.store.outcomes import Outcomes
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


class _Round:
    def __init__(self, games: Outcomes) -> None:
        self._numbers = {name: number for number, name in enumerate(games.names)}
        self._scores, self._games = games.pair_totals()
        self._tallies = pair_tallies(games) if len(games) else {}

    def meeting(self, pairing: Pairing) -> Meeting:
        seats = {bot: self._numbers[bot] for bot in pairing.bots if bot}
        scores = {bot: float(self._scores[seat, list(seats.values())].sum()) for bot, seat in seats.items()}
        bots = list(pairing.bots)
        if pairing.is_over:
            bots.sort(key=lambda bot: (bot != pairing.winner, -scores[bot]))
        tally = self._tallies.get((bots[0], bots[1])) if len(bots) > 1 else None
        leads = pairing.is_over and (len(bots) == 1 or scores[bots[0]] > scores[bots[1]])
        return Meeting(
            round=pairing.round,
            title=pairing.title,
            bots=[bot or None for bot in bots],
            scores=[scores[bot] for bot in bots] if tally else [],
            games=int(self._games[seats[bots[0]], seats[bots[1]]]) if tally else 0,
            finished=pairing.is_over,
            winner=pairing.winner or (bots[0] if leads else None),
            within_noise=bool(tally and tally.share().could_be_even),
            remark=pairing.remark,
        )


def rounds(store: Store) -> Rounds:
    store.insist_that_it_is_whole("a list of rounds")
    form, counted = FORMATS.if_installed(store.settings.format) or Format(), store.counted()
    plan, results = stored_plan(store), StoredResults(store, counted=counted)
    games = counted.by_round()
    meetings: list[Meeting] = []
    for number, pairings in groupby(form.pairings(plan, results), key=lambda pairing: pairing.round):
        meetings += map(_Round(games.get(number, counted.where(counted.ids[:0]))).meeting, pairings)
    if not meetings:
        crosstable = advice.command("leaderboard", store.folder.parent, store.name, flags=("--crosstable",))
        raise InputError(f"{store.name} has no rounds of matches. For each pair's score, run:\n  {crosstable}")
    seeds = {bot: seed for seed, bot in enumerate(results.entrants, 1)}
    return Rounds(meetings, form.bracket(plan, results), seeds, store.disqualified)
