"""A leaderboard as data, and its stored form. `building.py` computes it."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec
from msgspec import Struct, field

from arena.formats.format import Column
from arena.standings.baselines import BaselineResult
from arena.store.outcomes import OVERALL
from arena.store.reader import NightProgress, Store
from arena.store.state import BY_RESULTS, LimitChange

COLUMNS = (
    *("game", "rank", "bot", "rating", "mu", "sigma", "games"),
    *("wins", "draws", "losses", "faults", "rank_low", "rank_high"),
)
"""The columns that every exported row has. They are public, and are stored too."""
OPTIONAL_COLUMNS = ("place", "movement", "missing_games")


class Movement(NamedTuple):
    """How a bot's rank has changed since an earlier leaderboard."""

    places: int | None
    """Positive if it has risen. None for a newcomer."""
    is_significant: bool | None = None
    """Whether the change is more than noise, if that was tested."""


@dataclass(kw_only=True)
class LeaderboardRow:
    """One bot in one table."""

    key: str
    """The name under which its games are stored."""
    game: str
    """A game id, or OVERALL."""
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
    version: int | None = None
    """None in a league where each bot has only one version."""
    missing_games: list[str] | None = None
    """The league's games that the bot does not play. None if every bot plays all of them."""
    format_values: Mapping[str, float] | None = None
    """The values of the columns that the format adds."""
    place: int | None = None
    """Its place by the format's own rules, such as Swiss points."""
    movement: Movement | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the row as it is exported and stored."""
        optional = {
            "version": self.version,
            "missing_games": self.missing_games,
            **(self.format_values or {}),
            "place": self.place,
        }
        row = {column: getattr(self, column) for column in COLUMNS}
        row |= {column: value for column, value in optional.items() if value is not None}
        if self.movement:
            row["movement"] = self.movement.places
            if self.movement.is_significant is not None:
                row["moved"] = self.movement.is_significant
        return row

    @classmethod
    def from_dict(cls, row: Mapping[str, Any], key: str, format_columns: Sequence[Column]) -> Self:
        return cls(
            key=key,
            **{column: row[column] for column in COLUMNS},
            version=row.get("version"),
            missing_games=row.get("missing_games"),
            format_values={column.name: row[column.name] for column in format_columns} or None,
            place=row.get("place"),
            movement=Movement(row["movement"], row.get("moved")) if "movement" in row else None,
        )


Tables = dict[str, list[LeaderboardRow]]
"""The rows of each scope, best first. A scope is a game id, or OVERALL."""


class FaultSummary(Struct, frozen=True):
    """One entrant's faults in one game."""

    key: str = field(name="bot")
    game: str = field(name="game")
    by_kind: dict[str, int] = field(name="kinds")
    benched: tuple[int, int] | None = field(name="benched")
    """The number of tables at which it is benched, and the number at which it has played."""


class Leaderboard(Struct, frozen=True, kw_only=True):
    """The standings at the end of a night, or at this moment. Each field has its stored name written out."""

    folder: Path
    tables: Tables
    format: str = field(name="format")
    progress: NightProgress = field(name="progress")
    stop_reason: str = field(name="ending")
    """Empty if the format has only one reason to stop."""
    night: int = field(name="night")
    """The number of the night, for showing. It is 0 in a league that never has a second night."""
    earlier_games: int = field(name="earlier_games")
    """The number of games on earlier nights."""
    faults: list[FaultSummary] = field(name="misconduct")
    idle: dict[str, bool] = field(name="idle")
    """The bots that have no game yet. The value says whether the bot plays any of the league's games."""
    waiting: dict[str, float] = field(name="waiting")
    """The bots that sleep or are blocked for much of a move, with the seconds per move."""
    hanging: list[str] = field(name="hanging")
    """The bots whose `finish` is no longer called."""
    disqualified: list[str] = field(name="disqualified")
    uncounted_games: int = field(name="uncounted")
    """The number of games that had a disqualified bot."""
    how_to_play_more: str = field(name="way_to_more_games")
    """Advice for the organiser, if the league has spent its budget."""
    format_columns: list[Column] = field(name="columns", default=[])
    format_error: str = field(name="format_error", default="")
    """Why the format's own columns and order are left out."""
    has_all_versions: bool = field(name="has_all_versions", default=False)
    restarts: dict[str, int] = field(name="restarts", default={})
    slow: dict[str, tuple[float, int]] = field(name="slow", default={})
    """The bots that were too slow to get their share of the games, with their seconds per move and their games."""
    rate_by: str = field(name="rate_by", default=BY_RESULTS)
    games_without_luck: list[str] = field(name="without_luck", default=[])
    """In a league with adjusted ratings: the games that count as played, because none of their luck is known."""
    rows_left_out: dict[str, int] = field(name="rows_left_out", default={})
    """By scope. Only an earlier night in a feedback folder lacks any rows."""
    baselines: list[str] = field(name="baselines", default=[])
    against_baselines: dict[str, dict[str, BaselineResult]] = field(name="against_baselines", default={})
    """By bot, and then by baseline. Both are names, not keys."""
    limit_changes: list[LimitChange] = field(name="limit_changes", default=[])

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def rows(self) -> list[LeaderboardRow]:
        return [row for table in self.tables.values() for row in table]

    @property
    def shown_tables(self) -> Tables:
        """The tables that are worth showing. The overall table is left out if there is only one game."""
        tables = {scope: rows for scope, rows in self.tables.items() if rows}
        if len(tables) == 2:
            del tables[OVERALL]
        return tables

    @property
    def main_scope(self) -> str:
        """The scope of the table that says who leads. Only this table shows the format's columns."""
        return list(self.shown_tables or self.tables)[-1]

    @property
    def tab_order(self) -> list[str]:
        """The scopes to show, with the main one first."""
        return list(dict.fromkeys([self.main_scope, *self.shown_tables]))

    def table_size(self, scope: str) -> int:
        return len(self.tables[scope]) + self.rows_left_out.get(scope, 0)

    def is_ordered_by_place(self, scope: str) -> bool:
        return scope == self.main_scope and any(row.place for row in self.tables[scope])

    def position(self, row: LeaderboardRow) -> int:
        """Return the number to show before the row: its place in the main table, and otherwise its rank."""
        return row.place if row.place and row.game == self.main_scope else row.rank

    def in_order(self, scope: str) -> list[LeaderboardRow]:
        return sorted(self.tables[scope], key=self.position)

    def places_without(self, others: Collection[str]) -> dict[str, int]:
        """Return each bot's place in the main table, as if those other bots were not in it."""
        positions = {row.bot: self.position(row) for row in self.tables[self.main_scope] if row.bot not in others}
        in_order = sorted(positions.values())
        return {bot: 1 + bisect_left(in_order, position) for bot, position in positions.items()}

    def label(self, row: LeaderboardRow) -> str:
        """Return a name for the row that is unique in its table."""
        return row.key if self.has_all_versions else row.bot

    def with_changes(self, **changes: Any) -> "Leaderboard":
        return msgspec.structs.replace(self, **changes)

    def public_copy(self) -> "Leaderboard":
        """Return a copy for publishing. It has no advice for the organiser, and never claims to be running."""
        state = "finished" if self.progress.state == "finished" else "unfinished"
        return self.with_changes(progress=self.progress._replace(state=state), format_error="", how_to_play_more="")

    def excerpt(self, bot: str, most_rows: int) -> "Leaderboard":
        """Return a copy whose long tables have only their first rows, and the rows around that bot."""
        tables, left_out = {}, {}
        for scope, rows in self.tables.items():
            own = next((index for index, row in enumerate(rows) if row.bot == bot), 0)
            leaders = most_rows // 3
            start = max(min(own - leaders, len(rows) - most_rows + leaders), leaders)
            tables[scope] = rows[:leaders] + rows[start : start + most_rows - leaders]
            if len(rows) > most_rows:
                left_out[scope] = len(rows) - most_rows
        own_tests = {name: results for name, results in self.against_baselines.items() if name == bot}
        return self.with_changes(tables=tables, rows_left_out=left_out, against_baselines=own_tests)

    def to_stored(self) -> dict[str, Any]:
        stored: dict[str, Any] = msgspec.to_builtins(self.with_changes(folder=None, tables={}))
        del stored["folder"]
        return stored | {"tables": {scope: [row.to_dict() for row in rows] for scope, rows in self.tables.items()}}

    @classmethod
    def from_stored(cls, stored: dict[str, Any], store: Store, scopes: Sequence[str]) -> "Leaderboard":
        """Return the stored leaderboard, with the tables and the faults of those scopes only."""
        board = msgspec.convert(stored | {"folder": store.folder, "tables": {}}, cls)
        keys = {(entrant.bot, entrant.version): key for key, entrant in store.entrants.items()}
        tables = {
            scope: [
                LeaderboardRow.from_dict(row, keys[row["bot"], row.get("version", 1)], board.format_columns)
                for row in stored["tables"].get(scope, [])
            ]
            for scope in scopes
        }
        faults = [counts for counts in board.faults if counts.game in scopes]
        return board.with_changes(tables=tables, faults=faults)


def add_movement(tables: Tables, earlier: Tables, tests_significance: bool) -> None:
    """Set the movement of each row.

    A move is significant if the two rank ranges do not overlap. Bots that came or went do not count.
    """
    for scope, rows in tables.items():
        old_rows, bots = {row.bot: row for row in earlier.get(scope, [])}, {row.bot for row in rows}
        gone = sorted(old.rank for old in old_rows.values() if old.bot not in bots)
        come = sorted(row.rank for row in rows if row.bot not in old_rows)
        for row in rows:
            places, is_significant = None, False
            if old := old_rows.get(row.bot):
                places, shift = old.rank - row.rank, bisect_left(come, row.rank) - bisect_left(gone, old.rank)
                is_significant = old.rank_low + shift > row.rank_high or old.rank_high + shift < row.rank_low
            row.movement = Movement(places, is_significant if tests_significance else None)


def is_first_place_settled(rows: list[LeaderboardRow]) -> bool:
    return len(rows) > 1 and rows[0].rank_high == 1 and all(row.rank_low > 1 for row in rows[1:])
