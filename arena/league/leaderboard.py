"""A league's standings, as rows of data."""

from collections.abc import Collection
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from typing import Any

import numpy as np

from arena import spelling
from arena.errors import InputError
from arena.games import game_id
from arena.league.bench import Bench
from arena.referee import conduct
from arena.stats import points
from arena.stats.ratings import Rating, conservative
from arena.stats.strengths import rank_ranges
from arena.store.outcomes import FAULT_KINDS, OVERALL, Outcomes
from arena.store.reader import Progress, Store

Row = dict[str, Any]
COLUMNS = (
    *("game", "rank", "bot", "rating", "mu", "sigma", "games", "wins", "draws", "losses", "faults"),
    *("rank_low", "rank_high"),
)
SWISS_COLUMNS = ("points", "buchholz", "sonneborn_berger")
LONG_WAIT = 0.1


@dataclass(frozen=True)
class Misconduct:
    bot: str
    game: str
    kinds: dict[str, int]
    benched: tuple[int, int] | None
    """At how many tables, of those at which it has sat."""


@dataclass(frozen=True)
class Leaderboard:
    folder: Path
    format: str
    progress: Progress
    ending: str
    """Why a ladder stopped."""
    tables: dict[str, list[Row]]
    """By game, then OVERALL."""
    misconduct: list[Misconduct]
    idle: dict[str, bool]
    """The entrants that have no game yet, and whether they play any of the league's."""
    waiting: dict[str, float]
    """The bots that sleep or are blocked for much of a move, and for how many seconds."""
    hanging: list[str]
    """The bots whose `finish` is no longer called."""

    @property
    def name(self) -> str:
        return self.folder.name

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


def rank(outcomes: Outcomes, scope: str, ratings: dict[str, Rating], behind: Collection[str] = ()) -> list[Row]:
    """The rows of the bots that have played, best first. Those `behind` come after all the others."""
    if not len(outcomes):
        return []
    first = (outcomes.ranks == 1) & (outcomes.faults == 0)
    sole = (first.view(np.int8) @ np.ones(outcomes.players, np.int8) == 1)[:, None]
    games, faults = outcomes.count(), outcomes.count(outcomes.faults > 0)
    wins, draws = outcomes.count(first & sole), outcomes.count(first & ~sole)
    low, high = rank_ranges(outcomes, outcomes.pair_totals(), np.array([name in behind for name in outcomes.names]))
    played = [(name, bot) for bot, name in enumerate(outcomes.names) if games[bot]]
    played.sort(key=lambda entry: (entry[0] in behind, -conservative(ratings[entry[0]]), entry[0]))
    rows = []
    for place, (name, bot) in enumerate(played, 1):
        mu, variance = ratings[name]
        record = (games[bot], wins[bot], draws[bot], games[bot] - wins[bot] - draws[bot], faults[bot])
        # Where TrueSkill and the resampled fit disagree, the range holds both.
        counts = map(int, (*record, min(low[bot], place), max(high[bot], place)))
        values = (scope, place, name, conservative(ratings[name]), mu, sqrt(variance), *counts)
        rows.append(dict(zip(COLUMNS, values, strict=True)))
    return rows


def _missing_games(store: Store) -> dict[str, list[str]]:
    """For each bot that lacks some. A game with too few bots for a table is no part of the league."""
    entrants, players = store.entrants(), store.terms["players"]
    games = [game for game in store.game_ids if sum(game in entrant.games for entrant in entrants) >= players]
    lacking = {entrant.name: [game for game in games if game not in entrant.games] for entrant in entrants}
    return {bot: missing for bot, missing in lacking.items() if missing}


def _misconduct(store: Store, outcomes: Outcomes, games: list[str]) -> list[Misconduct]:
    if not games or not outcomes.faults.any():
        return []
    benched, found = Bench.of(store).extent(), []
    for game in games:
        own = outcomes.of(game)
        counts = {kind: own.count(own.faults == code) for code, kind in enumerate(FAULT_KINDS) if kind}
        for bot, name in enumerate(own.names):
            if kinds := {kind: int(count[bot]) for kind, count in counts.items() if count[bot]}:
                found.append(Misconduct(name, game, kinds, benched.get((name, game))))
    return found


def _delays(store: Store) -> tuple[dict[str, float], list[str]]:
    waiting: dict[str, float] = {}
    hanging = set()
    for (bot, _), report in store.all_reports().items():
        if report.waited > LONG_WAIT * report.decisions:
            waiting[bot] = max(waiting.get(bot, 0), report.waited / report.decisions)
        if conduct.keeps_hanging(report, conduct.HANGS_IN_A_LEAGUE):
            hanging.add(bot)
    return waiting, sorted(hanging)


def leaderboard(store: Store, game: str | None = None) -> Leaderboard:
    outcomes, ratings, missing = store.outcomes(), store.ratings(), _missing_games(store)
    tables = {
        scope: rank(outcomes.of(scope), scope, ratings[scope], missing if scope == OVERALL else ())
        for scope in scopes(store, game)
    }
    misconduct = _misconduct(store, outcomes, [scope for scope in tables if scope != OVERALL])
    played = {game for game in store.game_ids if (outcomes.games == store.game_ids.index(game)).any()}
    idle = {
        entrant.name: not played or not played.isdisjoint(entrant.games)
        for entrant, games in zip(store.entrants(), outcomes.count(), strict=True)
        if not games
    }
    form, ending = store.terms["format"], store.fact("ending", "")
    board = Leaderboard(store.folder, form, store.progress(), ending, tables, misconduct, idle, *_delays(store))
    if missing:
        for row in board.rows:
            row["missing_games"] = missing.get(row["bot"], [])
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
