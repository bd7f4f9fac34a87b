"""A leaderboard as data, and the parts that every kind of league builds it from."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import sqrt
from operator import itemgetter
from pathlib import Path
from statistics import median_high, median_low
from typing import Any

from arena import spelling
from arena.errors import InputError
from arena.formats.format import Column
from arena.plugins.games import game_id
from arena.referee import conduct
from arena.standings.bench import Bench
from arena.stats.ratings import Rating, conservative
from arena.store import versions
from arena.store.outcomes import FAULT_KINDS, OVERALL, Array
from arena.store.reader import Progress, Store
from arena.store.records import BotReport

Row = dict[str, Any]
Reports = Mapping[tuple[str, str], BotReport]
"""By bot and game, as `Store.all_reports` returns them."""
LONG_WAIT = 0.1
SLOW_MOVE = 0.01  # Seconds. A quicker bot is never marked as slow.
FAR_BEHIND = 3  # A slow bot takes this many times as long as the median one, which has this many times its games.


COLUMNS = (
    *("game", "rank", "bot", "rating", "mu", "sigma", "games"),
    *("wins", "draws", "losses", "faults", "rank_low", "rank_high"),
)
"""The keys that every row has. They are public, and are stored too."""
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
    format_error: str = ""
    """Why the format's own columns and order are left out."""
    night: int = 0
    """Where it has nights. The progress and the misconduct are then that night's."""
    earlier_games: int = 0
    """Of the nights before."""
    has_all_versions: bool = False
    restarts: dict[str, int] = field(default_factory=dict)
    """For each bot that has had any."""
    slow: dict[str, tuple[float, int]] = field(default_factory=dict)
    """The bots that were too slow for their share of the games: their seconds a move, and their games."""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def rows(self) -> list[Row]:
        return [row for table in self.tables.values() for row in table]

    @property
    def shown(self) -> dict[str, list[Row]]:
        """The tables for people: none that is empty, and no overall one that repeats the only game's."""
        tables = {scope: rows for scope, rows in self.tables.items() if rows}
        if len(tables) == 2:
            del tables[OVERALL]
        return tables

    @property
    def main(self) -> str:
        """The scope of the table that says who leads. Only that one shows what the format adds."""
        return list(self.shown or self.tables)[-1]

    def order(self, scope: str) -> str:
        """The column by which that table is drawn."""
        return "place" if scope == self.main and any("place" in row for row in self.tables[scope]) else "rank"

    def in_order(self, scope: str) -> list[Row]:
        return sorted(self.tables[scope], key=itemgetter(self.order(scope)))

    def for_others(self) -> "Leaderboard":
        """Without what is only for the organiser, and as a copy that will not follow the league."""
        progress = self.progress._replace(state="finished" if self.progress.state == "finished" else "unfinished")
        return replace(self, progress=progress, format_error="", way_to_more_games="")

    def stored_as(self, row: Row) -> str:
        """The name that the row's games have."""
        return versions.key(row["bot"], row["version"]) if self.night else str(row["bot"])

    def label(self, row: Row) -> str:
        """One that no other row of its table has."""
        return versions.key(row["bot"], row["version"]) if self.has_all_versions else str(row["bot"])


def scopes(store: Store, game: str | None) -> list[str]:
    if game is None:
        return [*store.game_ids, OVERALL]
    scope = spelling.find(game, [*store.game_ids, OVERALL]) or game_id(game)
    if scope not in (*store.game_ids, OVERALL):
        raise InputError(f"{store.name} did not play {scope}. It has: {', '.join(store.game_ids)}.")
    return [scope]


def ranked(
    scope: str,
    names: Sequence[str],
    ratings: Mapping[str, Rating],
    records: Array,
    ranges: tuple[Array, Array],
    behind: Collection[str],
) -> list[Row]:
    """The rows of the bots that have played, best first. Those `behind` come after all the others."""
    played = [(name, bot) for bot, name in enumerate(names) if records[bot, 0]]
    played.sort(key=lambda entry: (entry[0] in behind, -round(conservative(ratings[entry[0]]), 9), entry[0]))
    rows = []
    for place, (name, bot) in enumerate(played, 1):
        (mu, variance), (games, wins, draws, faults) = ratings[name], records[bot].tolist()
        row = {
            "game": scope,
            "rank": place,
            "bot": name,
            "rating": conservative(ratings[name]),
            "mu": mu,
            "sigma": sqrt(variance),
            "games": games,
            "wins": wins,
            "draws": draws,
            "losses": games - wins - draws,
            "faults": faults,
            # The rating takes off 3 sigma and a range spans about 2, so a bot with few games can lie beyond it.
            "rank_low": min(int(ranges[0][bot]), place),
            "rank_high": max(int(ranges[1][bot]), place),
        }
        rows.append(row)
    return rows


def missing_games(store: Store, bots: Collection[str]) -> dict[str, list[str]]:
    """For each of them that lacks some. A game with too few bots for a table is no part of the league."""
    entrants, players = [entrant for entrant in store.entrants() if entrant.name in bots], store.settings.players
    games = [game for game in store.game_ids if sum(game in entrant.games for entrant in entrants) >= players]
    lacking = {entrant.name: [game for game in games if game not in entrant.games] for entrant in entrants}
    return {bot: missing for bot, missing in lacking.items() if missing}


def misconduct(store: Store, faults: Mapping[str, Array], bots: Collection[str]) -> list[Misconduct]:
    """`faults` are by game, as `Totals` has them. `bots` are all that have played."""
    if not any(counts.any() for counts in faults.values()):
        return []
    benched, names, found = Bench.of(store, bots).extent(), store.names(), []
    for game, by_bot in faults.items():
        for name, counts in zip(names, by_bot.tolist(), strict=True):
            if kinds := {kind: count for kind, count in zip(FAULT_KINDS, counts, strict=True) if count}:
                found.append(Misconduct(name, game, kinds, benched.get((name, game))))
    return found


def delays(reports: Reports) -> tuple[dict[str, float], list[str]]:
    waiting: dict[str, float] = {}
    hanging = set()
    for (bot, _), report in reports.items():
        if report.waited > LONG_WAIT * report.decisions:
            waiting[bot] = max(waiting.get(bot, 0), report.waited / report.decisions)
        if conduct.keeps_hanging(report, conduct.HANGS_IN_A_LEAGUE):
            hanging.add(bot)
    return waiting, sorted(hanging)


def restarts(reports: Reports) -> dict[str, int]:
    counts = Counter[str]()
    for (bot, _), report in reports.items():
        counts[bot] += report.restarts
    return dict(+counts)


def slow_bots(store: Store, reports: Reports, games: Mapping[str, int]) -> dict[str, tuple[float, int]]:
    if not store.settings.format_keys.get("hours"):
        return {}
    totals: dict[str, BotReport] = defaultdict(BotReport)
    for (bot, _), report in reports.items():
        totals[bot].add(report)
    paces = {bot: (own.seconds + own.waited) / own.decisions for bot, own in totals.items() if own.decisions}
    if not paces:
        return {}
    usual_pace, usual_games = median_low(paces.values()), median_high(games[bot] for bot in paces)
    return {
        bot: (pace, games[bot])
        for bot, pace in paces.items()
        if pace > SLOW_MOVE
        and (not games[bot] or (pace > FAR_BEHIND * usual_pace and FAR_BEHIND * games[bot] <= usual_games))
    }


def add_movement(board: Leaderboard, earlier: Leaderboard) -> None:
    """How many places each bot has risen; None for a newcomer."""
    before = {(row["game"], row["bot"]): row["rank"] for row in earlier.rows}
    for row in board.rows:
        old = before.get((row["game"], row["bot"]))
        row["movement"] = None if old is None else old - row["rank"]
        row.pop("moved", None)


def is_settled(rows: list[Row]) -> bool:
    return len(rows) > 1 and rows[0]["rank_high"] == 1 and all(row["rank_low"] > 1 for row in rows[1:])
