"""The matches of each round, and the bracket of a knockout."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from arena import advice, spelling
from arena.errors import InputError
from arena.formats.format import Pairing
from arena.league.stored import StoredLeague
from arena.standings.building import format_of
from arena.standings.results import SnapshotResults, stored_plan
from arena.stats.crosstable import Pair, PairScores
from arena.stats.intervals import Tally
from arena.stats.totals import RoundTotals
from arena.store.outcomes import Outcomes
from arena.store.reader import NightProgress, Store
from arena.store.records import GameRecord

MatchKey = tuple[int, frozenset[str | None]]
"""A round, and the bots that meet in it."""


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
    points: list[float]
    """What each bot earned. Empty until the round is over, and in a format without points."""
    totals: list[float]
    """Each bot's points after this round."""

    @property
    def key(self) -> MatchKey:
        return self.round, frozenset(self.bots)

    @property
    def is_bye(self) -> bool:
        return len(self.bots) == 1

    @property
    def is_tied(self) -> bool:
        return len(self.scores) > 1 and self.scores[0] == self.scores[1]

    @property
    def is_won_by_seed(self) -> bool:
        return self.is_tied and self.winner is not None

    @property
    def has_close_lead(self) -> bool:
        return self.within_noise and self.finished and not self.is_tied

    @property
    def note(self) -> str:
        """Everything that the scores alone do not say."""
        if self.is_won_by_seed:
            return "tied, so the better seed wins"
        state = "so far" if self.scores and not self.finished else ""
        return ", ".join(filter(None, ["bye" if self.is_bye and not self.remark else state, self.remark]))

    def score_of(self, bot: str | None) -> float | None:
        return self.scores[self.bots.index(bot)] if self.scores and bot in self.bots else None


class BracketPair(NamedTuple):
    """Two neighbouring slots of a bracket. A slot is a bot, "" for a bye, or None if it is not decided yet."""

    slots: Sequence[str | None]
    match: MatchSummary | None
    """None if nobody is left in either slot."""


class BracketRound(NamedTuple):
    title: str
    pairs: list[BracketPair]


@dataclass(frozen=True)
class RoundsReport:
    league: str
    format: str
    players: int
    progress: NightProgress
    matches: list[MatchSummary]
    bracket: list[BracketRound]
    champion: str | None
    """The winner of the bracket, once there is one."""
    seeds: dict[str, int]
    disqualified: list[str]

    @cached_property
    def by_key(self) -> dict[MatchKey, MatchSummary]:
        return {match.key: match for match in self.matches}

    def match_of(self, game: GameRecord) -> MatchSummary | None:
        return self.by_key.get((game.round, frozenset(game.seats)))

    def games_of_round(self, games: Outcomes, typed: str) -> Outcomes:
        """Select the games of the round that has that name."""
        title = spelling.require_match(typed, dict.fromkeys(match.title for match in self.matches), "round")
        matches = [match for match in self.matches if match.title == title]
        bots = {bot for match in matches for bot in match.bots if bot}
        return games.where((games.rounds == matches[0].round) & games.among(bots))

    def legend(self) -> list[str]:
        score = "A bot scores 1 for each game that it wins, and a half for a draw."
        points = "The winner of a match earns 1 point, and a tie earns a half. A bye earns 1."
        noise = "A ~ marks a lead that could be luck: there were too few games to be 95% sure."
        if self.players > 2:
            score = "In each game, a bot scores 1 for each opponent that it finishes above, and a half for a tie."
            share = "half a point" if self.players == 3 else "a third of a point"
            points = (
                f"A match earns a bot {share} for each opponent that it outscored, "
                "and half of that for a tie. A bye earns 1."
            )
            noise = (
                "A ~ marks a lead over the second bot that could be luck: there were too few games to be 95% sure."
            )
        lines = [score, points, noise] if any(match.points for match in self.matches) else [score, noise]
        if self.bracket:
            lines.append(
                "The number before a name is its seed: its rank before these matches. "
                "A tied match gets more games, and then goes to the better seed."
            )
        return lines


def _summarise(
    pairing: Pairing, totals: RoundTotals, tallies: Mapping[Pair, Tally], points_so_far: dict[str, float]
) -> MatchSummary:
    """This adds the points of the match to `points_so_far`."""
    bots = list(pairing.bots)
    scores = {bot: float(sum(totals.scores[bot, other] for other in bots)) for bot in bots}
    points = dict(zip(bots, pairing.points, strict=False))
    for bot, earned in points.items():
        points_so_far[bot] += earned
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
        points=[round(points[bot], 6) for bot in bots if points],
        totals=[round(points_so_far[bot], 6) for bot in bots if points],
    )


def _bracket_rounds(
    columns: Sequence[Sequence[str | None]], matches: list[MatchSummary], disqualified: list[str]
) -> list[BracketRound]:
    """A round takes its name from its first match, so the bracket and the list of matches agree."""
    rounds = []
    for number, slots in enumerate(columns[:-1], 1):
        in_round = [match for match in matches if match.round == number]
        by_bots = {frozenset(match.bots): match for match in reversed(in_round)}
        pairs = [
            BracketPair(pair, by_bots.get(frozenset(pair).difference(disqualified, [""])))
            for pair in zip(slots[::2], slots[1::2], strict=False)
        ]
        rounds.append(BracketRound(in_round[0].title if in_round else f"Round {number}", pairs))
    return rounds


def _pairs_by_round(store: Store) -> dict[int, PairScores]:
    rounds: dict[int, PairScores] = defaultdict(PairScores)
    for part in store.counted_parts():
        for number, games in part.by_round().items():
            rounds[number].add(games)
    return rounds


def has_rounds(league: StoredLeague) -> bool:
    return not league.owner and (format_of(league.store).is_seeded or league.store.has_meetings())


def build_rounds(league: StoredLeague, names_disqualified: bool = True) -> RoundsReport:
    league.require_all_games("a list of rounds")
    if not has_rounds(league):
        crosstable = advice.arena_command("leaderboard", league.folder.parent, league.name, flags=("--crosstable",))
        raise InputError(f"{league.name} has no rounds of matches. For each pair's score, run:\n  {crosstable}")
    store, league_format = league.store, format_of(league.store)
    plan, results, pairs = stored_plan(store), SnapshotResults(store), _pairs_by_round(store)
    matches: list[MatchSummary] = []
    points: dict[str, float] = defaultdict(float)
    for number, pairings in groupby(league_format.pairings(plan, results), key=lambda pairing: pairing.round):
        tallies = pairs[number].tallies()
        matches += (_summarise(pairing, results.totals[number], tallies, points) for pairing in pairings)
    if not names_disqualified:  # A bye has a remark only if the opponent was disqualified.
        matches = [
            match._replace(remark="walkover") if match.is_bye and match.remark else match for match in matches
        ]
    columns = league_format.bracket(plan, results)
    return RoundsReport(
        league=league.name,
        format=store.settings.format,
        players=plan.players,
        progress=store.progress(),
        matches=matches,
        bracket=_bracket_rounds(columns, matches, store.disqualified),
        champion=columns[-1][0] or None if len(columns) > 1 else None,
        seeds={bot: seed for seed, bot in enumerate(results.entrants, 1)},
        disqualified=store.disqualified if names_disqualified else [],
    )


def occasion_of(league: StoredLeague, game: GameRecord, rounds: RoundsReport | None) -> str:
    """Return the name of the game's round or night, such as "Final". It is empty if the league has neither."""
    if match := rounds and rounds.match_of(game):
        return match.title
    night = league.ratings.shown_night(league.night(league.night_of(game)))
    return f"Night {night}" if night else ""


def rounds_if_any(league: StoredLeague, names_disqualified: bool = True) -> RoundsReport | None:
    return build_rounds(league, names_disqualified) if has_rounds(league) else None
