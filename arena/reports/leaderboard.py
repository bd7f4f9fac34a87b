"""A league's standings, as rows of data."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from arena.formats.format import Format
from arena.formats.registry import BUILT_IN, FORMATS
from arena.plugins import blame
from arena.reports import night_table, serializers
from arena.standings.leaderboard import (
    COLUMNS,
    OTHER_COLUMNS,
    Leaderboard,
    Row,
    delays,
    misconduct,
    missing_games,
    ranked,
    restarts,
    scopes,
    slow_bots,
)
from arena.standings.results import SnapshotResults, stored_plan
from arena.stats.rank_ranges import bundled_pulls, rank_ranges
from arena.stats.ratings import converge
from arena.stats.totals import Totals
from arena.store.outcomes import OVERALL, Array, Outcomes
from arena.store.reader import Store


def _totals(parts: Iterable[Outcomes], wanted: Collection[str]) -> dict[str, Totals]:
    totals: dict[str, Totals] = {}
    for part in parts:
        for scope in wanted:
            own = Totals.of(part.of(scope))
            totals[scope] = totals[scope] + own if scope in totals else own
    return totals


class _Ratings:
    """Of some scopes. It goes through their games a second time, for the rank ranges."""

    def __init__(self, totals: Mapping[str, Totals], parts: Iterable[Outcomes]) -> None:
        self._totals = totals
        self._models = {scope: converge(own.results) for scope, own in totals.items() if own.games}
        self._pulls: dict[str, Array] = dict.fromkeys(self._models, 0)
        for part in parts:
            self._names = part.names
            for scope, model in self._models.items():
                self._pulls[scope] += bundled_pulls(model, part.of(scope))

    def rows(self, scope: str, behind: Collection[str] = ()) -> list[Row]:
        if scope not in self._models:
            return []
        names, model = self._names, self._models[scope]
        ranges = rank_ranges(model, self._pulls[scope], np.array([name in behind for name in names]))
        return ranked(scope, names, model.ratings(names), self._totals[scope].records, ranges, behind)


def rank(outcomes: Outcomes, scope: str) -> list[Row]:
    return _Ratings(_totals([outcomes], [scope]), [outcomes]).rows(scope)


def _idle(store: Store, by_game: Mapping[str, Totals], games_by_bot: Mapping[str, int]) -> dict[str, bool]:
    out, played = store.disqualified, {game for game, totals in by_game.items() if totals.games}
    return {
        entrant.name: not played or not played.isdisjoint(entrant.games)
        for entrant in store.entrants()
        if not games_by_bot[entrant.name] and entrant.name not in out
    }


def _add_the_formats_own(rows: list[Row], form: Format, store: Store) -> None:
    """Changes no row unless all of the format's answers will do."""
    if taken := [column.name for column in form.columns if column.name in (*COLUMNS, *OTHER_COLUMNS)]:
        raise ValueError(f"every league has a column {taken[0]}")
    plan, results = stored_plan(store), SnapshotResults(store)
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


def leaderboard(store: Store, game: str | None = None) -> Leaderboard:
    if excerpt := store.excerpt:
        return serializers.load_board(excerpt.board, store.folder, scopes(store, game))
    if night := store.night():
        return night_table.table(store, night, game)
    by_game, wanted = _totals(store.counted_parts(), store.game_ids), scopes(store, game)
    overall = reduce(add, by_game.values())
    ratings = _Ratings({scope: by_game.get(scope, overall) for scope in wanted}, store.counted_parts())
    games_by_bot = dict(zip(store.names(), overall.records[:, 0].tolist(), strict=True))
    faults = {game: totals.faults for game, totals in by_game.items() if game in wanted}

    bots = set(stored_plan(store).bots)
    missing, progress = missing_games(store, bots), store.progress()
    tables = {scope: ratings.rows(scope, missing if scope == OVERALL else ()) for scope in wanted}
    form = FORMATS.if_installed(store.settings.format) or Format()
    reports = store.all_reports(bots)
    waiting, hanging = delays(reports)
    board = Leaderboard(
        folder=store.folder,
        format=store.settings.format,
        progress=progress,
        ending=store.metadata("ending", ""),
        tables=tables,
        misconduct=misconduct(store, faults, [bot for bot, games in games_by_bot.items() if games]),
        idle=_idle(store, by_game, games_by_bot),
        waiting=waiting,
        hanging=hanging,
        restarts=restarts(reports),
        slow=slow_bots(store, reports, games_by_bot),
        columns=form.columns,
        disqualified=store.disqualified,
        uncounted=progress.played - overall.games,
        way_to_more_games=form.way_to_more_games if form.is_open_ended and progress.state == "finished" else "",
    )
    if missing:
        for row in board.rows:
            row["missing_games"] = missing.get(row["bot"], [])
    try:
        _add_the_formats_own(board.rows, form, store)
    except Exception as error:
        if board.format in BUILT_IN:
            raise
        return replace(board, columns=(), format_error=str(blame.bug(error, f"the format {board.format}")))
    return board
