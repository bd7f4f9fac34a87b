"""The leaderboard of a league that has nights: each entrant's present version, rated by every version's games."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from arena.errors import InputError
from arena.league import summaries
from arena.reports import serializers
from arena.standings.leaderboard import (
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
from arena.stats.rank_ranges import drawn_ranges
from arena.stats.summary import Summary
from arena.stats.totals import faults_by_kind
from arena.stats.versions import rating_of
from arena.store import versions
from arena.store.nights import Night
from arena.store.outcomes import OVERALL
from arena.store.reader import Progress, Store


def rank(
    summary: Summary, keys: Sequence[str], shown: Collection[str], scope: str, behind: Collection[str] = ()
) -> list[Row]:
    """`keys` name the summary's versions, oldest first."""
    skills, earlier = summary.skills(), defaultdict[str, list[int]](list)
    numbers, ratings = [], {}
    for number in np.flatnonzero(summary.records[:, 0]).tolist():
        key = keys[number]
        own = earlier[versions.split(key)[0]]
        if key in shown:
            numbers.append(number)
            ratings[key] = rating_of(skills, number, own)
        own.append(number)
    if not numbers:
        return []
    is_behind = np.array([key in behind for key in ratings])
    ranges = drawn_ranges(skills.mu[numbers], skills.covariance[np.ix_(numbers, numbers)], is_behind)
    rows = ranked(scope, list(ratings), ratings, summary.records[numbers], ranges, behind)
    for row in rows:
        row["bot"], row["version"] = versions.split(row["bot"])
    return rows


def chosen(store: Store, number: int | None, game: str | None, all_versions: bool) -> Leaderboard:
    """With no number, the latest night's."""
    if not (latest := store.night()):
        raise InputError(f"{store.name} has no nights and no versions. Leave out --night and --all-versions.")
    if not (night := store.night(number)):
        raise InputError(f"{store.name} has no night {number}. Its nights are 1 to {latest.number}.")
    board = table(store, night, game)
    if not all_versions:
        return board
    store.insist_that_it_is_whole("--all-versions")
    keys = set(store.names()) - set(night.disqualified)
    return replace(board, tables=_tables(store, night, list(board.tables), keys), has_all_versions=True)


def table(store: Store, night: Night, game: str | None = None) -> Leaderboard:
    """As it stood at the end of that night, or stands now."""
    if stored := store.board(night.number):
        return serializers.load_board(stored, store.folder, scopes(store, game))
    return _from_its_games(store, night, game)


def stored_form(store: Store, night: Night) -> dict[str, Any]:
    """Return the night's stored leaderboard. If that is damaged, or the night is not over, build it."""
    return store.board(night.number) or serializers.dump_board(_from_its_games(store, night, None))


def _tables(store: Store, night: Night, wanted: list[str], shown: Collection[str]) -> dict[str, list[Row]]:
    keys, missing = store.names(), missing_games(store, shown)
    tables = {
        scope: rank(summary, keys, shown, scope, missing if scope == OVERALL else ())
        for scope, summary in summaries.through(store, night, wanted).items()
    }
    for row in (row for rows in tables.values() for row in rows if missing):
        row["missing_games"] = missing.get(versions.key(row["bot"], row["version"]), [])
    return tables


def _from_its_games(store: Store, night: Night, game: str | None) -> Leaderboard:
    wanted, playing, progress = scopes(store, game), set(night.playing), store.progress()
    tables = _tables(store, night, list(dict.fromkeys([*wanted, OVERALL])), playing)
    if last_night := store.night(night.number - 1):
        stored = store.board(last_night.number)
        _add_movement(
            tables, stored["tables"] if stored else _tables(store, last_night, list(tables), last_night.playing)
        )
    rated = {row["bot"] for row in tables[OVERALL]}
    games = summaries.games_of(store, night, night.disqualified)
    faults = {scope: faults_by_kind(games.of(scope)) for scope in wanted if scope != OVERALL}
    reports = store.all_reports(playing)
    waiting, hanging = delays(reports)
    found, ending = misconduct(store, faults, games.present()), store.metadata("ending", "")
    if following := store.night(night.number + 1):  # The store knows these only for the latest night.
        progress, ending = Progress("finished", following.start.played - night.start.played, None), ""
        found = [replace(one, benched=None) for one in found]
    return Leaderboard(
        folder=store.folder,
        format=store.settings.format,
        progress=progress,
        ending=ending,
        tables={scope: tables[scope] for scope in wanted},
        misconduct=found,
        idle={bot: True for bot, _ in map(versions.split, night.playing) if bot not in rated},
        waiting=waiting,
        hanging=hanging,
        restarts=restarts(reports),
        slow=slow_bots(store, reports, dict(zip(games.names, games.count().tolist(), strict=True))),
        columns=(),
        way_to_more_games="",
        disqualified=[receipt.bot for receipt in store.receipts() if receipt.state == versions.DISQUALIFIED],
        uncounted=0,
        night=night.number,
        earlier_games=night.start.played,
    )


def _add_movement(tables: dict[str, list[Row]], last_night: dict[str, list[Row]]) -> None:
    """A move is more than noise where the two nights' ranges have no rank in common."""
    for scope, rows in tables.items():
        before = {row["bot"]: row for row in last_night.get(scope, [])}
        for row in rows:
            old = before.get(row["bot"])
            row["movement"] = old and old["rank"] - row["rank"]
            row["moved"] = old is not None and (
                old["rank_low"] > row["rank_high"] or old["rank_high"] < row["rank_low"]
            )
