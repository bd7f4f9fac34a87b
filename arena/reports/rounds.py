"""The matches of each round, and the bracket of a knockout."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from arena import advice
from arena.errors import InputError
from arena.formats.format import Pairing
from arena.league.stored import StoredLeague
from arena.standings.building import format_of
from arena.standings.results import SnapshotResults, stored_plan
from arena.stats.crosstable import Pair, PairScores
from arena.stats.intervals import Tally
from arena.stats.totals import RoundTotals
from arena.store.reader import NightProgress, Store


class MatchSummary(NamedTuple):
    """One match. The field names are the keys of `arena rounds --format json`."""

    round: int
    title: str
    bots: list[str | None]
    """Best first, once the match is over. None is a bot that is not known yet."""
    scores: list[float]
    games: int
    finished: bool
    winner: str | None
    within_noise: bool
    """Whether the first two's score against each other is within noise of 50%."""
    remark: str


@dataclass(frozen=True)
class RoundsReport:
    league: str
    format: str
    progress: NightProgress
    matches: list[MatchSummary]
    bracket: Sequence[Sequence[str | None]]
    seeds: dict[str, int]
    disqualified: list[str]

    def close_wins(self) -> set[tuple[int, str | None]]:
        """Return the round and the winner of each match that is within noise."""
        return {(match.round, match.winner) for match in self.matches if match.within_noise}


def _summarise(pairing: Pairing, totals: RoundTotals, tallies: Mapping[Pair, Tally]) -> MatchSummary:
    bots = list(pairing.bots)
    scores = {bot: float(sum(totals.scores[bot, other] for other in bots)) for bot in bots}
    if pairing.is_over:
        bots.sort(key=lambda bot: (bot != pairing.winner, -scores[bot]))
    tally = tallies.get((bots[0], bots[1])) if len(bots) > 1 else None
    leads = pairing.is_over and (len(bots) == 1 or scores[bots[0]] > scores[bots[1]])
    return MatchSummary(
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


def _pairs_by_round(store: Store) -> dict[int, PairScores]:
    rounds: dict[int, PairScores] = defaultdict(PairScores)
    for part in store.counted_parts():
        for number, games in part.by_round().items():
            rounds[number].add(games)
    return rounds


def has_rounds(league: StoredLeague) -> bool:
    return not league.owner and (format_of(league.store).is_seeded or league.store.has_meetings())


def build_rounds(league: StoredLeague) -> RoundsReport:
    league.require_all_games("a list of rounds")
    if not has_rounds(league):
        crosstable = advice.arena_command("leaderboard", league.folder.parent, league.name, flags=("--crosstable",))
        raise InputError(f"{league.name} has no rounds of matches. For each pair's score, run:\n  {crosstable}")
    store, league_format = league.store, format_of(league.store)
    plan, results, pairs = stored_plan(store), SnapshotResults(store), _pairs_by_round(store)
    matches: list[MatchSummary] = []
    for number, pairings in groupby(league_format.pairings(plan, results), key=lambda pairing: pairing.round):
        tallies = pairs[number].tallies()
        matches += (_summarise(pairing, results.totals[number], tallies) for pairing in pairings)
    return RoundsReport(
        league=league.name,
        format=store.settings.format,
        progress=store.progress(),
        matches=matches,
        bracket=league_format.bracket(plan, results),
        seeds={bot: seed for seed, bot in enumerate(results.entrants, 1)},
        disqualified=store.disqualified,
    )
