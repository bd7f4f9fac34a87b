"""The public part of a bot's page. `arena show`, `arena browse`, the feedback summary and the site all show it.

Anyone may see everything here. Tracebacks, output and anything else private belong in `bot_details.py`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena import spelling
from arena.league.stored import StoredLeague
from arena.reports.history import BotHistory, LeagueHistory, NightPlace
from arena.reports.leaderboard import fault_counts_text, missing_games_text, rank_range, title_of, win_record
from arena.reports.listings import submission_statuses, submission_text
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard, LeaderboardRow
from arena.stats.crosstable import PairScores
from arena.stats.intervals import Estimate
from arena.store.outcomes import OVERALL
from arena.store.reader import Store
from arena.store.state import ADJUSTED, Night
from arena.store.submissions import SubmissionState, SubmissionStatus
from arena.wording import count, join_with_and, percent

NOT_RANKED = {
    SubmissionState.PLAYING: "has played no game in",
    SubmissionState.REJECTED: "does not play in",
    SubmissionState.MISSING: "has no upload in",
    SubmissionState.WAITING: "is waiting to play in",
    SubmissionState.WITHDRAWN: "is withdrawn from",
    SubmissionState.DISQUALIFIED: "is disqualified from",
}
VERDICTS = {
    "better": "It beats",
    "worse": "It is worse than",
    "level": "It is level with",
    "undecided": "More games are needed to compare it with",
}
MAX_RIVALS_NAMED = 3
MAX_PLACES_SHOWN = 5

Scores = dict[str, dict[str, Estimate]]
"""By game, and then by the opponent's key. The hardest opponent is first."""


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
    faults: list[str]
    """A line for each night, version and game in which the bot had faults, the latest first."""
    old_versions_with_faults: list[str]
    scores: Scores
    """Against the latest version of each opponent that it has met."""
    older_scores: Scores
    """Against the versions before those."""
    departed: Mapping[str, str]
    """For each entrant that no longer plays, by key: the reason, such as "old version"."""
    loses_to: dict[str, str]
    """A sentence for each game."""
    submission: str
    """Says if its latest submission is not the version that plays. This never gives the reason."""
    places: list[NightPlace]
    history: BotHistory

    def rival_label(self, key: str) -> str:
        return clean(f"{key} ({self.departed[key]})" if key in self.departed else key)

    def places_text(self, shows_all: bool = False) -> str:
        shown = self.places if shows_all else self.places[-MAX_PLACES_SHOWN:]
        places = ", ".join(f"night {each.night}: {each.row.rank} of {each.table_size}" for each in shown)
        return f"Its latest places: {places}." if len(self.places) > 1 else ""


def find_bot(league: StoredLeague, name: str) -> tuple[SubmissionStatus, list[str]]:
    """Return the bot's status, and the keys of its versions, oldest first. `heron@2` selects one version."""
    store, statuses = league.store, {status.bot: status for status in submission_statuses(league.store)}
    if not spelling.find_match(name, statuses) and (key := spelling.find_match(name, store.entrants)):
        return statuses[store.entrants[key].bot], [key]
    bot = spelling.require_match(name, statuses, f"bot in {league.name}")
    return statuses[bot], store.keys_of(bot)


def build_bot_page(league: StoredLeague, board: Leaderboard, name: str) -> BotPage:
    status, keys = find_bot(league, name)
    pages = build_bot_pages(league, board, {status.bot: keys}, LeagueHistory(league))
    return pages[status.bot]


def build_bot_pages(
    league: StoredLeague,
    board: Leaderboard,
    keys_by_bot: Mapping[str, Sequence[str]],
    history: LeagueHistory,
) -> dict[str, BotPage]:
    """Build many pages with one pass over the games. Each describes the newest version that has games."""
    night = league.night(board.night)
    scores = _scores(league.store, night, {key for keys in keys_by_bot.values() for key in keys})
    histories = history.of_bots(keys_by_bot, night)
    rows = {(row.game, row.bot): row for row in board.rows}
    method_change = history.method_change(night.number)
    statuses = {status.bot: status for status in submission_statuses(league.store)}
    departed = _departed(league.store, night)
    faults = _faults_by_key(board, history)
    pages = {}
    for bot, keys in keys_by_bot.items():
        key = next((key for key in reversed(keys) if key in scores), None)
        placings = {scope: _placing(board, rows[scope, bot]) for scope in board.tab_order if (scope, bot) in rows}
        standing, remarks = f"{NOT_RANKED[statuses[bot].state]} {clean(league.name)}.", []
        if row := rows.get((OVERALL, bot)):
            standing = f"in {clean(league.name)}: {_placing(board, rows.get((board.main_scope, bot), row)).text}"
            remarks = _record_remarks(board, row)
        remarks += filter(None, [histories[bot].improvement, method_change])
        places = [place for place in history.places[bot] if place.night <= night.number]
        if row and row.key not in keys:
            placings, standing, remarks = {}, f"in {clean(league.name)}: {clean(keys[0])} is an old version.", []
        if not placings and (last := [place for place in places if place.row.key == key]):
            remarks.insert(0, _record_text(last[-1].row, last[-1].night))
        remarks += filter(None, [_which_games(league, bot, key)])
        if key and night.disqualified:
            remarks.append("Games with a bot that was removed from the league count for nobody.")
        latest, older = _split_by_version(league.store, scores[key] if key else {})
        pages[bot] = BotPage(
            bot=bot,
            key=key,
            night=night,
            standing=standing,
            remarks=remarks,
            placings=placings,
            faults=[line for own_key in reversed(keys) for line in faults.get(own_key, ())],
            old_versions_with_faults=[old for old in keys if old != key and old in faults],
            scores=latest,
            older_scores=older,
            departed=departed,
            loses_to={game: _loses_to(game, by_rival, departed) for game, by_rival in latest.items()},
            submission=submission_text(statuses[bot]) if night == league.store.latest_night else "",
            places=places,
            history=histories[bot],
        )
    return pages


def _placing(board: Leaderboard, row: LeaderboardRow) -> Placing:
    return Placing(row, board.table_size(row.game), row.place if row.game == board.main_scope else None)


def _record_text(row: LeaderboardRow, night: int) -> str:
    version = f"Version {row.version}, by night {night}: " if row.version else ""
    return f"{version}{win_record(row)}, {count(row.faults, 'fault')}"


def _record_remarks(board: Leaderboard, row: LeaderboardRow) -> list[str]:
    record = _record_text(row, board.night)
    remarks = [record, missing_games_text(row)] if row.missing_games else [record]
    remarks += _baseline_remarks(board, row.bot)
    if board.rate_by == ADJUSTED:
        remarks.append("Ratings are adjusted for luck, so a bot with fewer wins can rank higher.")
    return remarks


def _baseline_remarks(board: Leaderboard, bot: str) -> Iterator[str]:
    if bot in board.baselines:
        yield "It is a baseline, so it takes no place among the submissions."
    elif board.baselines:
        places = board.places_without(board.baselines)
        yield f"Without the baselines, its place is {places[bot]} of {len(places)}."
    for baseline, (verdict, score) in board.against_baselines.get(bot, {}).items():
        figures = f" It scores {percent(*score)} in {count(score.size, 'deal')}." if score else ""
        yield f"{VERDICTS[verdict]} the baseline {clean(baseline)}.{figures}"


def _which_games(league: StoredLeague, bot: str, key: str | None) -> str:
    """Say which games the page describes, if those are not simply all of the bot's games."""
    if league.owner not in (None, bot):
        return f"This folder has only the games of {clean(str(league.owner))}."
    if key and league.owner:
        return f"The games below are those of {clean(key)} in this folder."
    has_others = len(league.store.keys_of(bot)) > 1
    return f"The scores below are those of {clean(key)}, not of its other versions." if key and has_others else ""


def _departed(store: Store, night: Night) -> dict[str, str]:
    playing = {store.entrants[key].bot for key in night.playing}
    return {
        key: "old version" if entrant.bot in playing else "no longer plays"
        for key, entrant in store.entrants.items()
        if key not in night.playing
    }


def _faults_by_key(board: Leaderboard, history: LeagueHistory) -> dict[str, list[str]]:
    earlier = [(night.number, night.faults) for night in history.nights if night.number < board.night]
    lines = defaultdict(list)
    for number, faults in reversed([*earlier, (board.night, board.faults)]):
        for counts in faults:
            lines[counts.key].append(
                f"Night {number}, {fault_counts_text(counts)}" if number else fault_counts_text(counts)
            )
    return lines


def _loses_to(game: str, scores: Mapping[str, Estimate], departed: Mapping[str, str]) -> str:
    clear = [rival for rival, score in scores.items() if score.high < 0.5]
    rivals = clear or [rival for rival, score in scores.items() if score.value < 0.5]
    named = []
    for rival in rivals:
        note = f"{departed[rival]}, " if rival in departed else ""
        named.append(f"{clean(rival)} ({note}scoring {scores[rival].value:.0%})")
    if len(named) > MAX_RIVALS_NAMED:
        named[MAX_RIVALS_NAMED:] = [count(len(named) - MAX_RIVALS_NAMED, "other")]
    if clear:
        return f"In {title_of(game)}, it loses to {join_with_and(named)}."
    if named:
        return f"In {title_of(game)}, it seems to lose to {join_with_and(named)}, but that could be luck."
    return f"In {title_of(game)}, it scores at least 50% against every opponent that it has met."


def _scores(store: Store, night: Night, keys: Collection[str]) -> dict[str, Scores]:
    """Return, by key, the scores against every version of every opponent that it has met."""
    pairs = {game: PairScores() for game in store.game_ids}
    for part in store.counted_parts(night):
        own_games = part.where(part.has_any(keys))
        for game in pairs:
            pairs[game].add(own_games.of(game))
    by_key: dict[str, Scores] = defaultdict(dict)
    for game in pairs:
        shares = (
            (tally.share(), rival, key) for (key, rival), tally in pairs[game].tallies().items() if key in keys
        )
        for score, rival, key in sorted(shares):
            by_key[key].setdefault(game, {})[rival] = score
    return by_key


def _split_by_version(store: Store, scores: Scores) -> tuple[Scores, Scores]:
    """Return the scores against the latest version that was met of each opponent, and the other scores."""
    latest: Scores = defaultdict(dict)
    older: Scores = defaultdict(dict)
    for game, by_rival in scores.items():
        oldest_first = sorted(by_rival, key=lambda rival: store.entrants[rival].version)
        latest_keys = set({store.entrants[rival].bot: rival for rival in oldest_first}.values())
        for rival, score in by_rival.items():
            (latest if rival in latest_keys else older)[game][rival] = score
    return dict(latest), dict(older)
