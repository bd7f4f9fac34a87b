"""A season over time: each night's standings, and each bot's ratings and versions."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import msgspec

from arena.league.season.ratings import SeasonRatings
from arena.league.stored import FeedbackLeague, StoredLeague
from arena.standings.leaderboard import FaultSummary, LeaderboardRow, is_first_place_settled
from arena.stats.intervals import Estimate
from arena.stats.summary import expected_score
from arena.store.outcomes import OVERALL
from arena.store.state import ADJUSTED, Night


class NightSummary(NamedTuple):
    number: int
    began: str
    games: int
    entrants: int
    is_finished: bool
    rows: list[LeaderboardRow]
    """The overall table at the end of the night."""
    is_adjusted: bool
    table_size: int
    """The number of ranked bots. A feedback folder may lack some of their rows."""
    faults: list[FaultSummary]

    @property
    def leader(self) -> str:
        return self.rows[0].bot if self.rows else ""

    @property
    def first_place_status(self) -> str:
        if not self.is_finished:
            return "unfinished"
        return "settled" if is_first_place_settled(self.rows) else "not settled"


class NightPlace(NamedTuple):
    """Where a bot stood in the overall table at the end of a night."""

    night: int
    began: str
    row: LeaderboardRow
    table_size: int


class VersionStats(NamedTuple):
    """A version that has played. It is stored as an array, so do not reorder the fields."""

    version: int
    first_night: int
    games: int
    mu: float
    sigma: float
    against_previous: Estimate | None
    """Its expected score against the bot's previous version, with a 99% interval."""

    @property
    def verdict(self) -> str:
        if not (score := self.against_previous):
            return ""
        if score.could_be_even:
            return "within noise"
        return "better" if score.value > 0.5 else "worse"

    @property
    def effect(self) -> str:
        """Whether this version helped, in plain words."""
        words = {"": "first version", "within noise": "no clear change", "better": "helped", "worse": "did harm"}
        return words[self.verdict]


class BotHistory(NamedTuple):
    """Both lists are empty in a league with one night. It is stored as an array, so do not reorder the fields."""

    ratings: Sequence[tuple[int, float]] = ()
    """Each night on which the bot was ranked, with its overall rating at the end of that night."""
    versions: Sequence[VersionStats] = ()

    @property
    def improvement(self) -> str:
        """A sentence that compares the latest version with the one before. Empty for a first version."""
        if not self.versions or not (score := self.versions[-1].against_previous):
            return ""
        old, new = self.versions[-2:]
        comparison = "is not measurably different from" if score.could_be_even else f"is {new.verdict} than"
        return (
            f"Version {new.version} {comparison} version {old.version}: it should score {score.value:.0%} "
            f"against it (99% range {score.low:.0%}–{score.high:.0%})."
        )


class LeagueHistory:
    """Reads each part of the history once, when it is first needed."""

    def __init__(self, league: StoredLeague) -> None:
        self._league = league

    @cached_property
    def nights(self) -> list[NightSummary]:
        summaries = []
        for night in self._league.store.nights() if self._league.has_versions else ():
            board = self._league.leaderboard_of(night)
            summary = NightSummary(
                number=night.number,
                began=night.began,
                games=board.progress.played,
                entrants=len(night.playing),
                is_finished=board.progress.state == "finished",
                rows=board.tables[OVERALL],
                is_adjusted=board.rate_by == ADJUSTED,
                table_size=board.table_size(OVERALL),
                faults=board.faults,
            )
            summaries.append(summary)
        return summaries

    def ratings(self, bot: str) -> list[tuple[int, float]]:
        """Return the bot's overall rating, by night."""
        return [(place.night, place.row.rating) for place in self.places[bot]]

    @cached_property
    def places(self) -> Mapping[str, list[NightPlace]]:
        by_bot = defaultdict(list)
        for night in self.nights:
            for row in night.rows:
                by_bot[row.bot].append(NightPlace(night.number, night.began, row, night.table_size))
        return by_bot

    def method_change(self, last_night: int) -> str:
        """Return a sentence on the latest change of `rate_by` up to that night. It is empty if there was none."""
        for before, night in reversed(list(pairwise(self.nights[:last_night]))):
            if night.is_adjusted != before.is_adjusted:
                change = "adjusted" if night.is_adjusted else "no longer adjusted"
                return f"From night {night.number}, ratings are {change} for luck. That alone can move a rating."
        return ""

    def of_bots(self, bots: Collection[str], night: Night) -> dict[str, BotHistory]:
        """Return the history of each of those bots, up to the end of that night."""
        league, histories = self._league, dict.fromkeys(bots, BotHistory())
        if isinstance(league, FeedbackLeague):
            if league.feedback.bot in bots and night == league.store.latest_night:
                histories[league.feedback.bot] = msgspec.convert(league.feedback.history, BotHistory)
        elif isinstance(league.ratings, SeasonRatings):
            versions = _version_stats(league.ratings, bots, night)
            for bot in bots:
                ratings = [(number, rating) for number, rating in self.ratings(bot) if number <= night.number]
                histories[bot] = BotHistory(ratings, versions[bot])
        return histories


def _version_stats(ratings: SeasonRatings, bots: Collection[str], night: Night) -> Mapping[str, list[VersionStats]]:
    summary, store = ratings.summaries_through(night, [OVERALL])[OVERALL], ratings.store
    skills = summary.skills()
    indexes = {(entrant.bot, entrant.version): index for index, entrant in enumerate(store.entrants.values())}
    by_bot = defaultdict(list)
    previous: dict[str, int] = {}
    for version in store.versions():
        bot, index = version.bot, indexes[version.bot, version.number]
        if bot in bots and (games := int(summary.records[index, 0])):
            score = expected_score(skills, index, previous[bot]) if bot in previous else None
            mu, sigma = float(skills.mu[index]), sqrt(skills.variance[index])
            by_bot[bot].append(VersionStats(version.number, version.night, games, mu, sigma, score))
            previous[bot] = index
    return by_bot
