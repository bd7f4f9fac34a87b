"""Asks the format's scheduler what comes next, given what is stored."""

from collections.abc import Sequence

import numpy as np

from arena.formats import ladder, round_robin
from arena.formats.round_robin import Field, shared_tables
from arena.league.file import Tournament
from arena.stats import points
from arena.stats.ratings import Ratings, rate_all
from arena.store.outcomes import OVERALL, Outcomes
from arena.store.stages import Stage
from arena.store.writer import Writer

SETTLED = "every rank is settled, or its bots are level"
OUT_OF_GAMES = "its budget of games is spent"
OUT_OF_TIME = "its time is up"


def fixed_stages(tournament: Tournament, field: Field, earlier: list[Stage]) -> list[Stage]:
    wanted = round_robin.tables(field, list(tournament.setups), tournament.players, tournament.challengers)
    return round_robin.missing(wanted, tournament.deals, tournament.block_size, earlier)


def planned_games(tournament: Tournament, field: Field, earlier: list[Stage]) -> int | None:
    """For a ladder, and a Swiss league whose bots play different games, this is the most there can be."""
    if tournament.format == "ladder":
        return tournament.max_games
    if tournament.rounds:
        seated = len(field) - len(field) % tournament.players
        to_come = (tournament.rounds - len(earlier)) * seated * len(tournament.setups) * tournament.deals
    else:
        to_come = sum(stage.games for stage in fixed_stages(tournament, field, earlier))
    return sum(stage.games for stage in earlier) + to_come


class Schedule:
    def __init__(self, tournament: Tournament, field: Field, store: Writer, mended: Sequence[str]) -> None:
        self._tournament, self._field, self._store = tournament, field, store
        self.fresh_starts: dict[str, int] = store.fact("fresh_starts", {}) | dict.fromkeys(mended, store.played())
        """For each mended bot, how many games the league had by then. The ladder takes it for a newcomer."""
        self._totals = np.zeros((2, len(field), len(field)))
        self._ratings: Ratings = {}
        self._blocks_counted = 0
        self.ending = ""

    def next_stage(self) -> Stage | None:
        """To be asked only when every earlier stage is complete."""
        if self._tournament.format == "ladder":
            return self._ladder_round()
        if self._tournament.rounds:
            return self._swiss_round(self._tournament.rounds)
        return next(iter(fixed_stages(self._tournament, self._field, self._store.stages())), None)

    def _swiss_round(self, rounds: int) -> Stage | None:
        from arena.formats import swiss

        tournament, earlier = self._tournament, self._store.stages()
        if len(earlier) >= rounds:
            return None
        outcomes = self._store.outcomes()
        standings = points.pairing_order(outcomes.names, points.meetings_of(earlier, outcomes))
        meetings = swiss.pair(standings, self._field, tournament.players)
        tables = shared_tables(meetings, self._field, list(tournament.setups))
        deals = range(1, tournament.deals + 1)
        return Stage(len(earlier) + 1, tables, deals, tournament.block_size, tuple(meetings))

    def _since_fresh_starts(self, outcomes: Outcomes) -> Outcomes:
        telling = np.ones(len(outcomes), dtype=bool)
        for bot, count in self.fresh_starts.items():
            telling[:count] &= (outcomes.seats[:count] != outcomes.names.index(bot)).all(axis=1)
        return outcomes.where(telling)

    def _ladder_round(self) -> Stage | None:
        tournament, store = self._tournament, self._store
        players, games = tournament.players, list(tournament.setups)
        news = store.outcomes(self._blocks_counted)
        self._totals += (news if self._blocks_counted else self._since_fresh_starts(news)).pair_totals()
        self._blocks_counted = store.last_block()
        (scores, played), ratings = self._totals, rate_all(self._ratings, news)[OVERALL]
        size = tournament.deals * players * len(games)
        meetings = ladder.choose(scores, played, ratings, news.names, self._field, players, size)
        tables, deals = shared_tables(meetings, self._field, games), tournament.deals
        if tournament.max_games:
            deals_left = max(tournament.max_games - store.played(), 0) // players
            tables = tables[:deals_left]
            deals = min(deals, deals_left // max(len(tables), 1))
        if not tables:
            self.ending = OUT_OF_GAMES if meetings else SETTLED
            return None
        number = sum(stage.round for stage in store.stages(only_last=True)) + 1
        return Stage(number, tables, range(1, deals + 1), tournament.block_size)
