"""A league's standings, as rows of data."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena import spelling
from arena.errors import InputError
from arena.formats.format import Column, Format
from arena.formats.registry import BUILT_IN, FORMATS
from arena.league import first_ratings
from arena.league.bench import Bench
from arena.league.results import StoredResults, stored_plan
from arena.plugins import blame
from arena.plugins.games import game_id
from arena.referee import conduct
from arena.stats.distinct import distinct
from arena.stats.rank_ranges import rank_ranges
from arena.stats.ratings import Rating, conservative, converge
from arena.store.outcomes import FAULT_KINDS, OVERALL, Outcomes
from arena.store.reader import Progress, Store

Row = dict[str, Any]
LONG_WAIT = 0.1


class Standing(NamedTuple):
    """The fields that every row has."""

    game: str
    rank: int
    bot: str
    rating: float
    mu: float
    sigma: float
    games: int
    wins: int
    draws: int
    losses: int
    faults: int
    rank_low: int
    rank_high: int


COLUMNS = Standing._fields
OTHER_COLUMNS = ("place", "movement", "missing_games")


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
    """Why it stopped, where there is more than one possible reason."""
    tables: dict[str, list[Row]]
    """By game, then OVERALL."""
    misconduct: list[Misconduct]
    idle: dict[str, bool]
    """The entrants that have no game yet, and whether they play any of the league's."""
    waiting: dict[str, float]
    """The bots that sleep or are blocked for much of a move, and for how many seconds."""
    hanging: list[str]
    """The bots whose `finish` is no longer called."""
    columns: Sequence[Column]
    """Those that the format adds to each row."""
    way_to_more_games: str
    """If it has spent its budget."""
    disqualified: list[str]
    uncounted: int
    """How many games they played in."""
    has_first_ratings: bool
    format_error: str = ""
    """Why the format's own columns and order are left out."""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def rows(self) -> list[Row]:
        return [row for table in self.tables.values() for row in table]


def scopes(store: Store, game: str | None) -> list[str]:
    if game is None:
        return [*store.game_ids, OVERALL]
    scope = spelling.find(game, [*store.game_ids, OVERALL]) or game_id(game)
    if scope not in (*store.game_ids, OVERALL):
        raise InputError(f"{store.name} did not play {scope}. It has: {', '.join(store.game_ids)}.")
    return [scope]


def rank(
    outcomes: Outcomes, scope: str, behind: Collection[str] = (), kept: Mapping[str, Rating] | None = None
) -> list[Row]:
    """The rows of the bots that have played, best first. Those `behind` come after all the others."""
    if not len(outcomes):
        return []
    first = (outcomes.ranks == 1) & (outcomes.faults == 0)
    sole = (first.view(np.int8) @ np.ones(outcomes.players, np.int8) == 1)[:, None]
    games, faults = outcomes.count(), outcomes.count(outcomes.faults > 0)
    wins, draws = outcomes.count(first & sole), outcomes.count(first & ~sole)
    results, which = distinct(outcomes)
    model = converge(results)
    ratings = kept or model.ratings(outcomes.names)
    low, high = rank_ranges(model, which, outcomes.deals, np.array([name in behind for name in outcomes.names]))
    played = [(name, bot) for bot, name in enumerate(outcomes.names) if games[bot]]
    played.sort(key=lambda entry: (entry[0] in behind, -round(conservative(ratings[entry[0]]), 9), entry[0]))
    rows = []
    for place, (name, bot) in enumerate(played, 1):
        mu, variance = ratings[name]
        row = Standing(
            game=scope,
            rank=place,
            bot=name,
            rating=conservative(ratings[name]),
            mu=mu,
            sigma=sqrt(variance),
            games=int(games[bot]),
            wins=int(wins[bot]),
            draws=int(draws[bot]),
            losses=int(games[bot] - wins[bot] - draws[bot]),
            faults=int(faults[bot]),
            # The rating takes off 3 sigma and a range spans about 2, so a bot with few games can lie beyond it.
            rank_low=min(int(low[bot]), place),
            rank_high=max(int(high[bot]), place),
        )
        rows.append(row._asdict())
    return rows


def _missing_games(store: Store) -> dict[str, list[str]]:
    """For each bot that lacks some. A game with too few bots for a table is no part of the league."""
    out, players = store.disqualified, store.settings.players
    entrants = [entrant for entrant in store.entrants() if entrant.name not in out]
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
    hanging, out = set(), store.disqualified
    for (bot, _), report in store.all_reports().items():
        if bot in out:
            continue
        if report.waited > LONG_WAIT * report.decisions:
            waiting[bot] = max(waiting.get(bot, 0), report.waited / report.decisions)
        if conduct.keeps_hanging(report, conduct.HANGS_IN_A_LEAGUE):
            hanging.add(bot)
    return waiting, sorted(hanging)


def _idle(store: Store, outcomes: Outcomes) -> dict[str, bool]:
    out = store.disqualified
    played = {game for index, game in enumerate(store.game_ids) if (outcomes.games == index).any()}
    return {
        entrant.name: not played or not played.isdisjoint(entrant.games)
        for entrant, games in zip(store.entrants(), outcomes.count(), strict=True)
        if not games and entrant.name not in out
    }


def _add_the_formats_own(rows: list[Row], form: Format, store: Store, counted: Outcomes) -> None:
    """Changes no row unless all of the format's answers will do."""
    if taken := [column.name for column in form.columns if column.name in (*COLUMNS, *OTHER_COLUMNS)]:
        raise ValueError(f"every league has a column {taken[0]}")
    plan, results = stored_plan(store), StoredResults(store, counted=counted)
    standings, ranked = form.standings(plan, results), {row["bot"] for row in rows}
    if not all(isinstance(own, Mapping) for own in standings.values()):
        raise TypeError("`standings` must give {bot: {column: number}}")
    is_finished = store.metadata("finished")  # Until then, a bot with a bye has a place and no row.
    marks = {bot: mark for bot, mark in form.places(plan, results).items() if bot in ranked or not is_finished}
    in_order = sorted(marks.values())
    places = {bot: 1 + bisect_left(in_order, mark) for bot, mark in marks.items()}
    for row in rows:
        own = standings.get(row["bot"], {})
        row.update({column.name: own.get(column.name, 0) for column in form.columns})
        if places:
            row["place"] = places.get(row["bot"], len(places) + 1)


def _table(store: Store, outcomes: Outcomes, scope: str, behind: Collection[str], keeps: bool) -> list[Row]:
    rows = rank(outcomes.of(scope), scope, behind, first_ratings.ratings(store, scope) if keeps else None)
    if keeps:
        first_ratings.restore_ranges(store, rows)
    return rows


def leaderboard(
    store: Store, game: str | None = None, outcomes: Outcomes | None = None, rerate: bool = False
) -> Leaderboard:
    """`outcomes` are those that count, for a caller that has them already."""
    outcomes = store.counted() if outcomes is None else outcomes
    missing, progress = _missing_games(store), store.progress()
    keeps = first_ratings.are_kept(store) and not rerate
    tables = {
        scope: _table(store, outcomes, scope, missing if scope == OVERALL else (), keeps)
        for scope in scopes(store, game)
    }
    form = FORMATS.if_installed(store.settings.format) or Format()
    waiting, hanging = _delays(store)
    board = Leaderboard(
        folder=store.folder,
        format=store.settings.format,
        progress=progress,
        ending=store.metadata("ending", ""),
        tables=tables,
        misconduct=_misconduct(store, outcomes, [scope for scope in tables if scope != OVERALL]),
        idle=_idle(store, outcomes),
        waiting=waiting,
        hanging=hanging,
        columns=form.columns,
        disqualified=store.disqualified,
        uncounted=progress.played - len(outcomes),
        has_first_ratings=keeps,
        way_to_more_games=form.way_to_more_games if form.is_open_ended and progress.state == "finished" else "",
    )
    if missing:
        for row in board.rows:
            row["missing_games"] = missing.get(row["bot"], [])
    try:
        _add_the_formats_own(board.rows, form, store, outcomes)
    except Exception as error:
        if board.format in BUILT_IN:
            raise
        return replace(board, columns=(), format_error=str(blame.bug(error, f"the format {board.format}")))
    return board


def add_movement(board: Leaderboard, earlier: Leaderboard) -> None:
    """How many places each bot has risen; None for a newcomer."""
    before = {(row["game"], row["bot"]): row["rank"] for row in earlier.rows}
    for row in board.rows:
        old = before.get((row["game"], row["bot"]))
        row["movement"] = None if old is None else old - row["rank"]


def is_settled(rows: list[Row]) -> bool:
    return len(rows) > 1 and rows[0]["rank_high"] == 1 and all(row["rank_low"] > 1 for row in rows[1:])
