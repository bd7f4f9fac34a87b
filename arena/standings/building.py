"""Builds the leaderboard of one night of any league: the ranked tables, the faults and the warnings."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median_high, median_low

import numpy as np

from arena import spelling
from arena.errors import InputError
from arena.formats.format import Format
from arena.formats.registry import BUILT_IN, FORMATS
from arena.plugins import bug_reports
from arena.plugins.games import game_id
from arena.referee.bench_rules import MAX_HANGS_PER_LEAGUE, keeps_hanging
from arena.standings.baselines import BaselineTests
from arena.standings.bench import Bench
from arena.standings.leaderboard import COLUMNS, OPTIONAL_COLUMNS, FaultSummary, Leaderboard, LeaderboardRow
from arena.standings.ratings import RatingMethod, total_by_scope
from arena.standings.results import SnapshotResults, stored_plan
from arena.store.outcomes import FAULT_KINDS, OVERALL, Array
from arena.store.reader import NightProgress, Store
from arena.store.records import BotReport
from arena.store.state import Night
from arena.store.submissions import SubmissionState

LONG_WAIT_SECONDS = 0.1
SLOW_MOVE_SECONDS = 0.01  # A quicker bot is never reported as slow.
SLOW_FACTOR = 3  # A slow bot takes this many times as long as the median bot, and gets that many times fewer games.

Reports = Mapping[tuple[str, str], BotReport]
"""By entrant key and game."""


def scopes_for(store: Store, game: str | None) -> list[str]:
    """Return the scope that `--game` names, or every game and then OVERALL."""
    every_scope = [*store.game_ids, OVERALL]
    if game is None:
        return every_scope
    scope = spelling.find_match(game, every_scope) or game_id(game)
    if scope not in every_scope:
        raise InputError(f"{store.name} did not play {scope}. It has: {', '.join(store.game_ids)}.")
    return [scope]


def format_of(store: Store) -> Format:
    """Return the league's format, or a blank one if its plugin is not installed."""
    return FORMATS.get_if_installed(store.settings.format) or Format()


def build_leaderboard(method: RatingMethod, night: Night, scopes: Sequence[str]) -> Leaderboard:
    store, league_format = method.store, format_of(method.store)
    following = store.night(night.number + 1)
    parts = store.parts(night.start.block, store.last_block_of(night))
    tonight = total_by_scope((part.without(night.disqualified) for part in parts), store.game_ids)
    games = sum(totals.records[:, 0] for totals in tonight.values())
    games_tonight = dict(zip(store.keys(), np.array(games).tolist(), strict=True))
    rated = method.rate(night, scopes, tonight)

    # The run state describes only the latest night.
    progress, stop_reason = store.progress(), store.state.stop_reason
    if following:
        progress, stop_reason = NightProgress("finished", following.start.played - night.start.played, None), ""
    has_spent_budget = league_format.is_open_ended and progress.state == "finished"
    faults = {game: totals.faults for game, totals in tonight.items() if game in scopes}
    reports = store.all_reports(set(night.playing))
    board = Leaderboard(
        folder=store.folder,
        tables=rated.tables,
        format=store.settings.format,
        progress=progress,
        stop_reason=stop_reason,
        night=method.shown_night(night),
        earlier_games=night.start.played,
        faults=_fault_counts(store, faults, games_tonight, shows_benching=not following),
        idle=_idle_bots(store, night, rated.games, {game for game, totals in tonight.items() if totals.games}),
        waiting=_waiting_bots(reports),
        hanging=sorted(
            {key for (key, _), report in reports.items() if keeps_hanging(report, MAX_HANGS_PER_LEAGUE)}
        ),
        disqualified=_disqualified_bots(store, night),
        uncounted_games=progress.played - sum(totals.games for totals in tonight.values()),
        how_to_play_more=league_format.way_to_more_games if has_spent_budget else "",
        format_columns=list(league_format.columns),
        restarts={key: report.restarts for key, report in _total_reports(reports).items() if report.restarts},
        slow=_slow_bots(reports, games_tonight) if store.settings.format_keys.get("hours") else {},
        rate_by=store.rate_by,
        baselines=list(store.state.baselines.names),
        against_baselines={
            store.entrants[key].bot: {store.entrants[baseline].bot: result for baseline, result in results.items()}
            for key, results in BaselineTests(store, night).results().items()
        },
        limit_changes=[change for change in store.state.limit_changes if change.night <= night.number],
        games_without_luck=[
            game for game, totals in tonight.items() if store.uses_luck and totals.games and not totals.has_luck
        ],
    )
    try:
        _add_format_columns(board.rows, league_format, store)
    except Exception as error:
        if board.format in BUILT_IN:
            raise
        bug = bug_reports.bug_error(error, f"the format {board.format}")
        return board.with_changes(format_columns=[], format_error=str(bug))
    return board


def _add_format_columns(rows: list[LeaderboardRow], league_format: Format, store: Store) -> None:
    """Add the format's columns and places. If one of its answers is invalid, no row is changed."""
    if clashes := [column.name for column in league_format.columns if column.name in (*COLUMNS, *OPTIONAL_COLUMNS)]:
        raise ValueError(f"every league has a column {clashes[0]}")
    plan, results = stored_plan(store), SnapshotResults(store)
    standings, ranked = league_format.standings(plan, results), {row.key for row in rows}
    if not all(isinstance(values, Mapping) for values in standings.values()):
        raise TypeError("`standings` must give {bot: {column: number}}")
    is_finished = store.state.is_finished  # Until then, a bot with a bye has a place but no row.
    all_scores = league_format.places(plan, results)
    scores = {key: score for key, score in all_scores.items() if key in ranked or not is_finished}
    in_order = sorted(scores.values())
    places = {key: 1 + bisect_left(in_order, score) for key, score in scores.items()}
    for row in rows:
        values = standings.get(row.key, {})
        row.format_values = {column.name: values.get(column.name, 0) for column in league_format.columns} or None
        if places:
            row.place = places.get(row.key, len(places) + 1)


def _fault_counts(
    store: Store, faults: Mapping[str, Array], games: Mapping[str, int], shows_benching: bool
) -> list[FaultSummary]:
    """`faults` has the array of `Totals.faults` for each game."""
    if not any(counts.any() for counts in faults.values()):
        return []
    benched = Bench.of(store, [key for key in games if games[key]]).table_counts() if shows_benching else {}
    found = []
    for game, by_entrant in faults.items():
        for key, counts in zip(store.keys(), by_entrant.tolist(), strict=True):
            if by_kind := {kind: count for kind, count in zip(FAULT_KINDS, counts, strict=True) if count}:
                found.append(FaultSummary(key, game, by_kind, benched.get((key, game))))
    return found


def _idle_bots(store: Store, night: Night, games: Mapping[str, int], games_played: set[str]) -> dict[str, bool]:
    idle = (store.entrants[key] for key in night.playing if not games[key])
    return {entrant.bot: not games_played or not games_played.isdisjoint(entrant.games) for entrant in idle}


def _disqualified_bots(store: Store, night: Night) -> list[str]:
    submitted = [status.bot for status in store.state.submissions if status.state == SubmissionState.DISQUALIFIED]
    entered = [store.entrants[key].bot if key in store.entrants else key for key in night.disqualified]
    return list(dict.fromkeys([*submitted, *entered]))


def _waiting_bots(reports: Reports) -> dict[str, float]:
    waiting: dict[str, float] = {}
    for (key, _), report in reports.items():
        if report.waited > LONG_WAIT_SECONDS * report.decisions:
            waiting[key] = max(waiting.get(key, 0), report.waited / report.decisions)
    return waiting


def _total_reports(reports: Reports) -> dict[str, BotReport]:
    totals: dict[str, BotReport] = defaultdict(BotReport)
    for (key, _), report in reports.items():
        totals[key].add(report)
    return totals


def _slow_bots(reports: Reports, games: Mapping[str, int]) -> dict[str, tuple[float, int]]:
    seconds = {
        key: (report.seconds + report.waited) / report.decisions
        for key, report in _total_reports(reports).items()
        if report.decisions
    }
    if not seconds:
        return {}
    usual_seconds, usual_games = median_low(seconds.values()), median_high(games[key] for key in seconds)

    def is_far_behind(key: str) -> bool:
        return seconds[key] > SLOW_FACTOR * usual_seconds and SLOW_FACTOR * games[key] <= usual_games

    return {
        key: (per_move, games[key])
        for key, per_move in seconds.items()
        if per_move > SLOW_MOVE_SECONDS and (not games[key] or is_far_behind(key))
    }
