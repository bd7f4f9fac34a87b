"""A league's standings, as rows of data."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from arena import spelling
from arena.errors import InputError
from arena.games import game_id
from arena.results import points
from arena.results.conduct import Conduct
from arena.results.outcomes import FAULT_KINDS, OVERALL, Outcomes
from arena.results.ratings import Rating, conservative
from arena.results.store import Progress, Store
from arena.results.strengths import rank_ranges

Row = dict[str, Any]
COLUMNS = (
    *("game", "rank", "bot", "rating", "mu", "sigma", "games", "wins", "draws", "losses", "faults"),
    *("rank_low", "rank_high"),
)
SWISS_COLUMNS = ("points", "buchholz", "sonneborn_berger")


@dataclass(frozen=True)
class Misconduct:
    bot: str
    game: str
    kinds: dict[str, int]
    benched: bool


@dataclass(frozen=True)
class Leaderboard:
    name: str
    format: str
    progress: Progress
    ending: str
    """Why a ladder stopped."""
    tables: dict[str, list[Row]]
    """By game, then OVERALL."""
    misconduct: list[Misconduct]

    @property
    def rows(self) -> list[Row]:
        return [row for table in self.tables.values() for row in table]


def scopes(store: Store, game: str | None) -> list[str]:
    if game is None:
        return [*store.game_ids, OVERALL]
    scope = OVERALL if spelling.fold(game) == OVERALL else game_id(game)
    if scope not in (*store.game_ids, OVERALL):
        raise InputError(f"{store.name} did not play {scope}. It has: {', '.join(store.game_ids)}.")
    return [scope]


def rank(outcomes: Outcomes, scope: str, ratings: dict[str, Rating]) -> list[Row]:
    """The rows of the bots that have played, best first."""
    if not len(outcomes):
        return []
    first = (outcomes.ranks == 1) & (outcomes.faults == 0)
    sole = (first.view(np.int8) @ np.ones(outcomes.players, np.int8) == 1)[:, None]
    games, faults = outcomes.count(), outcomes.count(outcomes.faults > 0)
    wins, draws = outcomes.count(first & sole), outcomes.count(first & ~sole)
    low, high = rank_ranges(outcomes, outcomes.pair_totals())
    played = [(name, bot) for bot, name in enumerate(outcomes.names) if games[bot]]
    rows = []
    for place, (name, bot) in enumerate(sorted(played, key=lambda p: (-conservative(ratings[p[0]]), p[0])), 1):
        mu, variance = ratings[name]
        record = (games[bot], wins[bot], draws[bot], games[bot] - wins[bot] - draws[bot], faults[bot])
        # Where TrueSkill and the resampled fit disagree, the range holds both.
        counts = map(int, (*record, min(low[bot], place), max(high[bot], place)))
        values = (scope, place, name, conservative(ratings[name]), mu, sqrt(variance), *counts)
        rows.append(dict(zip(COLUMNS, values, strict=True)))
    return rows


def conduct_of(outcomes: Outcomes) -> dict[tuple[str, str], Conduct]:
    """By bot and game."""
    found = {}
    for game in outcomes.game_ids:
        own = outcomes.of(game)
        faulted = own.faults > 0
        games, faults = own.count(), own.count(faulted)
        last = dict(zip(own.seats[faulted].tolist(), own.faults[faulted].tolist(), strict=True))
        for bot, name in enumerate(own.names):
            found[name, game] = Conduct(int(games[bot]), int(faults[bot]), FAULT_KINDS[last.get(bot, 0)])
    return found


def _misconduct(outcomes: Outcomes, game: str) -> list[Misconduct]:
    if not outcomes.faults.any():
        return []
    counts = {kind: outcomes.count(outcomes.faults == code) for code, kind in enumerate(FAULT_KINDS) if kind}
    games, found = outcomes.count(), []
    for bot, name in enumerate(outcomes.names):
        if kinds := {kind: int(count[bot]) for kind, count in counts.items() if count[bot]}:
            found.append(Misconduct(name, game, kinds, Conduct(int(games[bot]), sum(kinds.values())).is_benched))
    return found


def leaderboard(store: Store, game: str | None = None) -> Leaderboard:
    outcomes, ratings = store.outcomes(), store.ratings()
    tables, misconduct = {}, []
    for scope in scopes(store, game):
        own = outcomes.of(scope)
        tables[scope] = rank(own, scope, ratings[scope])
        misconduct += _misconduct(own, scope) if scope != OVERALL else []
    form = store.terms["format"]
    board = Leaderboard(store.name, form, store.progress(), store.fact("ending", ""), tables, misconduct)
    if form == "swiss":
        swiss = points.standings(outcomes.names, points.meetings_of(store.stages(), outcomes), outcomes.players)
        for row in board.rows:
            row.update({column: getattr(swiss[row["bot"]], column) for column in SWISS_COLUMNS})
    return board


def add_movement(board: Leaderboard, earlier: Leaderboard) -> None:
    """How many places each bot has risen; None for a newcomer."""
    before = {(row["game"], row["bot"]): row["rank"] for row in earlier.rows}
    for row in board.rows:
        old = before.get((row["game"], row["bot"]))
        row["movement"] = None if old is None else old - row["rank"]


def is_settled(rows: list[Row]) -> bool:
    return len(rows) > 1 and rows[0]["rank_high"] == 1 and all(row["rank_low"] > 1 for row in rows[1:])
