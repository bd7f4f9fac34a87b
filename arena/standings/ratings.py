"""Turns stored games into ranked tables. The default method rates all of a league's games together."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from math import sqrt
from operator import add
from typing import NamedTuple

import numpy as np

from arena.formats.format import Field
from arena.standings.leaderboard import Leaderboard, LeaderboardRow, Tables
from arena.standings.results import RunningResults
from arena.stats.rank_ranges import bundle_gradients, rank_ranges
from arena.stats.ratings import Rating, conservative_rating, converge
from arena.stats.totals import Totals
from arena.store.outcomes import OVERALL, Array, Outcomes
from arena.store.reader import Store
from arena.store.state import Night
from arena.store.writer import StoreWriter


class RatedTables(NamedTuple):
    tables: Tables
    games: Mapping[str, int]
    """The number of rated games of each entrant, by key."""


class RatingMethod:
    """How a league is rated. It is chosen once, when the league is opened."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def shown_night(self, night: Night) -> int:
        """Return the number by which people know the night, or 0 if the league never has a second night."""
        return 0

    def rate(self, night: Night, scopes: Sequence[str], tonight: Mapping[str, Totals]) -> RatedTables:
        """Rank the night's entrants in each scope. `tonight` has the totals of that night, by game id."""
        overall = reduce(add, tonight.values())
        missing = missing_games(self.store, night.playing)
        totals = {scope: tonight.get(scope, overall) for scope in scopes}
        tables = rate_together(totals, self.store.counted_parts(), missing)
        return RatedTables(tables, dict(zip(self.store.keys(), overall.records[:, 0].tolist(), strict=True)))

    def begin_night(self, writer: StoreWriter, field: Field, repaired: Sequence[str]) -> RunningResults:
        """Return the results that the format sees while it schedules the night."""
        return RunningResults(writer, field, repaired)

    def end_night(self, writer: StoreWriter, board: Leaderboard) -> None:
        """Store what later nights will need. This method can always compute its leaderboard again."""


def total_by_scope(parts: Iterable[Outcomes], scopes: Collection[str]) -> dict[str, Totals]:
    totals: dict[str, Totals] = {}
    for part in parts:
        for scope in scopes:
            more = Totals.of(part.of(scope))
            totals[scope] = totals[scope] + more if scope in totals else more
    return totals


def rate_together(
    totals: Mapping[str, Totals], parts: Iterable[Outcomes], missing: Mapping[str, list[str]]
) -> Tables:
    """Rate each scope from its totals. `parts` has the same games again, for the rank ranges."""
    models = {scope: converge(scope_totals.results) for scope, scope_totals in totals.items() if scope_totals.games}
    pulls: dict[str, Array] = dict.fromkeys(models, 0)
    keys: Sequence[str] = ()
    for part in parts:
        keys = part.names
        for scope, model in models.items():
            pulls[scope] += bundle_gradients(model, part.of(scope))
    tables: Tables = {scope: [] for scope in totals}
    for scope, model in models.items():
        ranges = rank_ranges(model, pulls[scope], ranked_last(scope, keys, missing))
        tables[scope] = ranked_rows(scope, model.ratings(keys), totals[scope].records, ranges, missing)
    return tables


def missing_games(store: Store, keys: Collection[str]) -> dict[str, list[str]]:
    """Return the games that each entrant does not play, if any. A game with too few bots for a table is ignored."""
    entrants, players = [store.entrants[key] for key in keys], store.settings.players
    games = [game for game in store.game_ids if sum(game in entrant.games for entrant in entrants) >= players]
    missing = {entrant.key: [game for game in games if game not in entrant.games] for entrant in entrants}
    return {key: games for key, games in missing.items() if games}


def ranked_last(scope: str, keys: Iterable[str], missing: Collection[str]) -> Array:
    """Return a mask of the entrants that rank below all others, because they do not play every game."""
    return np.array([scope == OVERALL and key in missing for key in keys])


def ranked_rows(
    scope: str,
    ratings: Mapping[str, Rating],
    records: Array,
    ranges: tuple[Array, Array],
    missing: Mapping[str, list[str]],
) -> list[LeaderboardRow]:
    """Return the rows of the entrants that have played, best first. The arrays are in the order of `ratings`."""
    keys, is_last = list(ratings), ranked_last(scope, ratings, missing)
    played = np.flatnonzero(records[:, 0]).tolist()
    rounded = {index: round(conservative_rating(ratings[keys[index]]), 9) for index in played}
    played.sort(key=lambda index: (is_last[index], -rounded[index], keys[index]))
    rows = []
    for rank, index in enumerate(played, 1):
        key = keys[index]
        (mu, variance), (games, wins, draws, faults) = ratings[key], records[index].tolist()
        row = LeaderboardRow(
            key=key,
            game=scope,
            rank=rank,
            bot=key,
            rating=float(conservative_rating(ratings[key])),
            mu=float(mu),
            sigma=sqrt(variance),
            games=games,
            wins=wins,
            draws=draws,
            losses=games - wins - draws,
            faults=faults,
            # The rating subtracts 3 sigma and a range spans about 2, so a bot with few games can fall outside it.
            rank_low=min(int(ranges[0][index]), rank),
            rank_high=max(int(ranges[1][index]), rank),
            missing_games=missing.get(key, []) if missing else None,
        )
        rows.append(row)
    return rows
