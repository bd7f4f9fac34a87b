"""The rating method of a season. Each night is rated with a summary of the earlier nights as its prior.

The summaries are stored, so the cost of a night does not grow over the term. Each version is rated as its own bot.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from arena.formats.format import Field, Workload
from arena.standings.baselines import BaselineTests
from arena.standings.leaderboard import Leaderboard, LeaderboardRow, Tables, add_movement
from arena.standings.ratings import RatedTables, RatingMethod, missing_games, ranked_last, ranked_rows
from arena.standings.results import RunningResults
from arena.stats.distinct import count_distinct
from arena.stats.rank_ranges import ranges_from_covariance
from arena.stats.ratings import RatingModel, converge
from arena.stats.summary import RatingSummary, version_rating
from arena.stats.totals import Totals
from arena.store.outcomes import OVERALL, Outcomes
from arena.store.reader import StoredEntrant, StoredSummary
from arena.store.state import Night
from arena.store.writer import StoreWriter

TIMED_TABLES_AT_ONCE = 4
"""With a time budget, few baseline tables are queued, so that they do not run far past their share."""


class SeasonRatings(RatingMethod):
    def shown_night(self, night: Night) -> int:
        return night.number

    def rate(self, night: Night, scopes: Sequence[str], tonight: Mapping[str, Totals]) -> RatedTables:
        summaries = self.summaries_through(night, list(dict.fromkeys([*scopes, OVERALL])))
        tables = self._tables({scope: summaries[scope] for scope in scopes}, night.playing)
        if previous := self.store.night(night.number - 1):
            stored = self.store.board(previous.number)
            if (
                stored
                and (board := Leaderboard.from_stored(stored, self.store, scopes)).rate_by == self.store.rate_by
            ):
                earlier = board.tables
            else:
                earlier = self._tables(self.summaries_through(previous, scopes), previous.playing)
            add_movement(tables, earlier, tests_significance=True)
        games = summaries[OVERALL].records[:, 0].tolist()
        return RatedTables(tables, dict(zip(self.store.keys(), games, strict=True)))

    def rate_all_versions(self, night: Night, scopes: Sequence[str]) -> Tables:
        return self._tables(self.summaries_through(night, scopes), self.store.entrants.keys() - night.disqualified)

    def _tables(self, summaries: Mapping[str, RatingSummary], shown: Collection[str]) -> Tables:
        entrants, missing = list(self.store.entrants.values()), missing_games(self.store, shown)
        return {
            scope: rank_versions(summary, entrants, shown, scope, missing) for scope, summary in summaries.items()
        }

    def begin_night(self, writer: StoreWriter, field: Field, repaired: Sequence[str]) -> RunningResults:
        night = writer.latest_night
        summaries = self._summaries_before(night, [*writer.game_ids, OVERALL])
        for scope, summary in summaries.items():
            writer.set_summary(
                scope, StoredSummary(night.number - 1, night.disqualified, summary.packed(), writer.rate_by)
            )
        return NightResults(writer, field, summaries[OVERALL])

    def end_night(self, writer: StoreWriter, board: Leaderboard) -> None:
        writer.set_board(board.night, board.to_stored())

    def summaries_through(self, night: Night, scopes: Sequence[str]) -> dict[str, RatingSummary]:
        """Return the summary of each scope, including the stored games of that night."""
        return self._add_night(self._summaries_before(night, scopes), night, night.disqualified)

    def _summaries_before(self, night: Night, scopes: Sequence[str]) -> dict[str, RatingSummary]:
        """Start from the stored summaries. After a disqualification they are invalid, so add up every night."""
        summaries, nights_done = dict.fromkeys(scopes, RatingSummary.empty()), 0
        usable = {
            scope: stored
            for scope in scopes
            if (stored := self.store.summary(scope))
            and stored.rate_by == self.store.rate_by
            and stored.nights < night.number
            and set(stored.disqualified) == set(night.disqualified)
        }
        if len(usable) == len(scopes):
            summaries = {scope: RatingSummary.unpacked(stored.packed) for scope, stored in usable.items()}
            nights_done = usable[scopes[0]].nights
        for earlier in self.store.nights(range(nights_done + 1, night.number)):
            summaries = self._add_night(summaries, earlier, night.disqualified)
        return summaries

    def _add_night(
        self, summaries: dict[str, RatingSummary], night: Night, disqualified: list[str]
    ) -> dict[str, RatingSummary]:
        games = self.store.outcomes(night.start.block, self.store.last_block_of(night)).without(disqualified)
        return {scope: summary.after(games.of(scope)) for scope, summary in summaries.items()}


def rank_versions(
    summary: RatingSummary,
    entrants: Sequence[StoredEntrant],
    shown: Collection[str],
    scope: str,
    missing: Mapping[str, list[str]],
) -> list[LeaderboardRow]:
    """Rank the versions whose keys are `shown`. `entrants` has every version in the summary, oldest first."""
    skills, earlier_versions = summary.skills(), defaultdict[str, list[int]](list)
    indexes, ratings = [], {}
    for index in np.flatnonzero(summary.records[:, 0]).tolist():
        entrant = entrants[index]
        if entrant.key in shown:
            indexes.append(index)
            ratings[entrant.key] = version_rating(skills, index, earlier_versions[entrant.bot])
        earlier_versions[entrant.bot].append(index)
    if not indexes:
        return []
    covariance = skills.covariance[np.ix_(indexes, indexes)]
    ranges = ranges_from_covariance(skills.mu[indexes], covariance, ranked_last(scope, ratings, missing))
    rows = ranked_rows(scope, ratings, summary.records[indexes], ranges, missing)
    by_key = {entrants[index].key: entrants[index] for index in indexes}
    for row in rows:
        row.bot, row.version = by_key[row.key].bot, by_key[row.key].version
    return rows


class NightResults(RunningResults):
    """The results of the latest night only. Its model starts from the summary of the nights before."""

    def __init__(self, store: StoreWriter, field: Field, earlier: RatingSummary) -> None:
        super().__init__(store, field, ())
        self._start = store.latest_night.start
        indexes = {key: index for index, key in enumerate(store.entrants)}
        self._earlier = earlier.padded_to(len(indexes))
        tonight = self.outcomes
        self.entrants = list(dict.fromkeys([*field, *tonight.present()]))
        self._prior = self._earlier.prior_for([indexes[key] for key in self.entrants])
        self._so_far, self._blocks_counted = count_distinct(tonight.only(self.entrants)), store.last_block()
        self._baseline_tests, self._blocks_tested = BaselineTests(store, store.latest_night), store.last_block()

    def baseline_meetings(self, games_per_table: int, workload: Workload) -> list[tuple[str, ...]]:
        state, budget = self._writer.state, self._plan.keys
        names, share = state.baselines
        if not names or (budget["hours"] and state.seconds >= share * budget["hours"] * 3600):
            return []
        most = TIMED_TABLES_AT_ONCE if budget["hours"] else len(self.field) * len(names)
        if budget["max_games"]:
            tables_left = (share * budget["max_games"] - self.games_played) / games_per_table
            most = min(most, max(int(tables_left) - len(workload.in_progress), 0 if self.games_played else 1))
        self._baseline_tests.add(self._writer.outcomes(self._blocks_tested).without(self.disqualified))
        self._blocks_tested = self._writer.last_block()
        return self._baseline_tests.next_meetings(self.field, self._plan.players, workload, most)

    @property
    def games_played(self) -> int:
        return self._writer.state.played - self._start.played

    @property
    def outcomes(self) -> Outcomes:
        return self._writer.outcomes(self._start.block).without(self.disqualified)

    @property
    def model(self) -> RatingModel:
        self._so_far += count_distinct(self._writer.outcomes(self._blocks_counted).only(self.entrants))
        self._blocks_counted = self._writer.last_block()
        return converge(self._so_far, self._prior)

    def games_by_bot(self) -> dict[str, int]:
        tonight = self._writer.outcomes(self._start.block)
        return dict(zip(tonight.names, (tonight.count() + self._earlier.records[:, 0]).tolist(), strict=True))
