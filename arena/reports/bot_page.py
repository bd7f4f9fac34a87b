"""The public part of a bot's page. `arena show`, `arena browse`, the feedback summary and the site all show it.

Anyone may see everything here. Tracebacks, output and anything else private belong in `bot_details.py`.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena import spelling
from arena.league.stored import StoredLeague
from arena.reports.history import BotHistory, LeagueHistory
from arena.reports.leaderboard import missing_games_text, rank_range, win_record
from arena.reports.listings import submission_statuses
from arena.safe_text import clean
from arena.standings.leaderboard import FaultSummary, Leaderboard, LeaderboardRow
from arena.stats.crosstable import PairScores
from arena.stats.intervals import Estimate
from arena.store.outcomes import OVERALL
from arena.store.reader import Store
from arena.store.state import ADJUSTED, Night
from arena.store.submissions import SubmissionState, SubmissionStatus
from arena.wording import count

NOT_RANKED = {
    SubmissionState.PLAYING: "has played no game in",
    SubmissionState.REJECTED: "does not play in",
    SubmissionState.WAITING: "is waiting to play in",
    SubmissionState.WITHDRAWN: "is withdrawn from",
    SubmissionState.DISQUALIFIED: "is disqualified from",
}


class Placing(NamedTuple):
    """Where the bot stands in one table of the leaderboard."""

    row: LeaderboardRow
    table_size: int
    place: int | None
    """Its place by the format's own rules, if this table is ordered that way."""

    @property
    def text(self) -> str:
        row, place = self.row, f"place {self.place}, and by rating " if self.place else ""
        doubt = f" (could be {rank_range(row)})" if row.rank_low != row.rank_high else ""
        return f"{place}rank {row.rank} of {self.table_size}{doubt}, rating {row.rating:.2f}"


@dataclass(frozen=True)
class BotPage:
    bot: str
    key: str | None
    """The version whose games are described. None if the bot has no games."""
    night: Night
    standing: str
    """A phrase that follows the bot's name, such as "in autumn: rank 2 of 9"."""
    remarks: list[str]
    placings: dict[str, Placing]
    """By scope, with the main table first."""
    fault_counts: list[FaultSummary]
    scores: dict[str, dict[str, Estimate]]
    """By game, and then by the opponent's key. The hardest opponent is first."""
    history: BotHistory


def find_bot(league: StoredLeague, name: str) -> tuple[SubmissionStatus, list[str]]:
    """Return the bot's status, and the keys of its versions, oldest first. `heron@2` selects one version."""
    store, statuses = league.store, {status.bot: status for status in submission_statuses(league.store)}
    if not spelling.find_match(name, statuses) and (key := spelling.find_match(name, store.entrants)):
        return statuses[store.entrants[key].bot], [key]
    bot = spelling.require_match(name, statuses, f"bot in {league.name}")
    return statuses[bot], store.keys_of(bot)


def build_bot_page(league: StoredLeague, board: Leaderboard, name: str) -> BotPage:
    status, keys = find_bot(league, name)
    pages = build_bot_pages(league, board, {status.bot: keys}, LeagueHistory(league), status.state)
    return pages[status.bot]


def build_bot_pages(
    league: StoredLeague,
    board: Leaderboard,
    keys_by_bot: Mapping[str, Sequence[str]],
    history: LeagueHistory,
    state: SubmissionState = SubmissionState.PLAYING,
) -> dict[str, BotPage]:
    """Build many pages with one pass over the games. Each describes the newest version that has games."""
    night = league.night(board.night)
    scores = _scores(league.store, night, {key for keys in keys_by_bot.values() for key in keys})
    histories = history.of_bots(keys_by_bot, night)
    rows = {(row.game, row.bot): row for row in board.rows}
    method_change = history.method_change(night.number)
    pages = {}
    for bot, keys in keys_by_bot.items():
        key = next((key for key in reversed(keys) if key in scores), None)
        placings = {scope: _placing(board, rows[scope, bot]) for scope in board.tab_order if (scope, bot) in rows}
        standing, remarks = f"{NOT_RANKED[state]} {clean(league.name)}.", []
        if row := rows.get((OVERALL, bot)):
            standing = f"in {clean(league.name)}: {_placing(board, rows.get((board.main_scope, bot), row)).text}"
            remarks = _record_remarks(board, row)
        remarks += filter(None, [histories[bot].improvement, method_change, _which_games(league, bot, key)])
        pages[bot] = BotPage(
            bot=bot,
            key=key,
            night=night,
            standing=standing,
            remarks=remarks,
            placings=placings,
            fault_counts=[counts for counts in board.faults if counts.key == key],
            scores=scores[key] if key else {},
            history=histories[bot],
        )
    return pages


def _placing(board: Leaderboard, row: LeaderboardRow) -> Placing:
    size = len(board.tables[row.game]) + board.rows_left_out.get(row.game, 0)
    return Placing(row, size, row.place if row.game == board.main_scope else None)


def _record_remarks(board: Leaderboard, row: LeaderboardRow) -> list[str]:
    version = f"Version {row.version}, by night {board.night}: " if row.version else ""
    record = f"{version}{win_record(row)}, {count(row.faults, 'fault')}"
    remarks = [record, missing_games_text(row)] if row.missing_games else [record]
    if board.rate_by == ADJUSTED:
        remarks.append("Ratings are adjusted for luck, so a bot with fewer wins can rank higher.")
    return remarks


def _which_games(league: StoredLeague, bot: str, key: str | None) -> str:
    """Say which games the page describes, if those are not simply all of the bot's games."""
    if league.owner not in (None, bot):
        return f"This folder has only the games of {clean(str(league.owner))}."
    if key and league.owner:
        return f"The games below are those of {clean(key)} in this folder."
    return f"The games below are those of {clean(key)}." if key and key != bot else ""


def _scores(store: Store, night: Night, keys: Collection[str]) -> dict[str, dict[str, dict[str, Estimate]]]:
    """Return, by key and game, the score against the latest version of each opponent that it has met."""
    pairs = {game: PairScores() for game in store.game_ids}
    for part in store.counted_parts(night):
        own_games = part.where(part.has_any(keys))
        for game in pairs:
            pairs[game].add(own_games.of(game))
    by_key: dict[str, dict[str, dict[str, Estimate]]] = defaultdict(dict)
    for game in pairs:
        latest: dict[str, dict[str, tuple[Estimate, str]]] = defaultdict(dict)
        tallies = pairs[game].tallies()
        for key, rival in sorted(tallies, key=lambda pair: store.entrants[pair[1]].version):
            if key in keys:
                latest[key][store.entrants[rival].bot] = (tallies[key, rival].share(), rival)
        for key, by_opponent in latest.items():
            by_key[key][game] = {rival: score for score, rival in sorted(by_opponent.values())}
    return by_key
