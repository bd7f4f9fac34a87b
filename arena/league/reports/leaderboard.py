"""A league's standings, as rows of data."""

from bisect import bisect_left
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from arena.formats.format import Format
from arena.formats.registry import BUILT_IN, FORMATS
from arena.league import first_ratings
from arena.league.reports import kept_boards, night_table
from arena.league.reports.board import (
    COLUMNS,
    OTHER_COLUMNS,
    Leaderboard,
    Row,
    delays,
    misconduct,
    missing_games,
    ranked,
    scopes,
)
from arena.league.results import StoredResults, stored_plan
from arena.plugins import blame
from arena.stats.distinct import distinct
from arena.stats.rank_ranges import rank_ranges
from arena.stats.ratings import Rating, converge
from arena.store.outcomes import OVERALL, Outcomes
from arena.store.reader import Store


def rank(
    outcomes: Outcomes, scope: str, behind: Collection[str] = (), kept: Mapping[str, Rating] | None = None
) -> list[Row]:
    if not len(outcomes):
        return []
    results, which = distinct(outcomes)
    model = converge(results)
    ranges = rank_ranges(model, which, outcomes.deals, np.array([name in behind for name in outcomes.names]))
    return ranked(scope, outcomes.names, kept or model.ratings(outcomes.names), outcomes.records(), ranges, behind)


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
    if excerpt := store.excerpt:
        return kept_boards.unpacked(store, excerpt.board, game)
    if night := store.night():
        return night_table.table(store, night, game)
    outcomes = store.counted() if outcomes is None else outcomes
    bots = set(stored_plan(store).bots)
    missing, progress = missing_games(store, bots), store.progress()
    keeps = first_ratings.are_kept(store) and not rerate
    tables = {
        scope: _table(store, outcomes, scope, missing if scope == OVERALL else (), keeps)
        for scope in scopes(store, game)
    }
    form = FORMATS.if_installed(store.settings.format) or Format()
    waiting, hanging = delays(store, bots)
    board = Leaderboard(
        folder=store.folder,
        format=store.settings.format,
        progress=progress,
        ending=store.metadata("ending", ""),
        tables=tables,
        misconduct=misconduct(store, outcomes, [scope for scope in tables if scope != OVERALL]),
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
