"""Rebuilds a damaged results file from the rows that still pass their checksums."""

import itertools
import json
import shutil
import sqlite3
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.store import folders, schema, serializers
from arena.store.nights import Night
from arena.store.outcomes import OVERALL
from arena.store.reader import Store, record_from, stage_from
from arena.store.records import GameRecord, game_id
from arena.store.stages import StoredStage
from arena.store.writer import StoreWriter, explaining_errors, new_file


@dataclass
class Repair:
    """What a repair found."""

    lost_games: int = 0
    lost_by_bot: Counter[str] = field(default_factory=Counter)
    """As far as the file still says who played them."""
    lost_reports: int = 0
    lost_values: int = 0
    """Named values, such as the time used or the list of submissions. They start from their defaults again."""
    rebuilt_rows: int = 0
    has_nights: bool = False
    damaged_file: Path | None = None
    """Where the file is kept as it was. None if nothing was damaged."""


class _Block(NamedTuple):
    old_id: float
    """Between two ids if its own row is damaged."""
    stage: int
    first_game: int
    stride: int
    games: int


class _Salvage(Store):
    """Reads row by row, so that a damaged row or page costs nothing beside it."""

    def metadata(self, name: str, default: Any = None) -> Any:
        found = self._intact(schema.METADATA, name, column="name")
        return json.loads(found[0][1]) if found else default

    def played(self) -> int:
        return int(self.metadata("played") or self.row_count("games"))

    def intact_metadata(self) -> list[tuple[Any, ...]]:
        names = {name for (name,) in self._sql.execute(f"SELECT CAST(name AS BLOB) FROM {schema.METADATA}")}
        texts = sorted(name.decode(errors="replace") for name in names if name)
        return [row for name in texts for row in self._intact(schema.METADATA, name, column="name")]

    def intact_rows(self, table: str, last: int) -> Iterator[tuple[Any, ...]]:
        return (row for number in range(1, last + 1) for row in self._intact(table, number) if row[0] == number)

    def last_id(self, table: str) -> int:
        """If the table's last page is damaged, return a number that is at least as high."""
        enough = 2 * self.played() + 1000
        with suppress(sqlite3.DatabaseError):
            return min(int(self._sql.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()[0]), enough)
        return enough

    def whole_table(self, table: str) -> list[tuple[Any, ...]]:
        return self._rows_if_any(table, "NOT INDEXED")

    def records(self, block: _Block) -> list[GameRecord]:
        """Those of its games that can be read."""
        numbers = (game_id(block.first_game, block.stride, index, self._players) for index in range(block.games))
        return [record_from(row) for number in numbers for row in self._intact("games", number) if row[0] == number]

    def row_count(self, table: str) -> int:
        with suppress(sqlite3.DatabaseError):
            return int(self._sql.execute(f"SELECT count(*) FROM {table}").fetchone()[0])
        return 0

    def intact_reports(self) -> Iterator[tuple[Any, ...]]:
        for number in range(len(self.names())):
            for game in self.game_ids:
                with suppress(sqlite3.DatabaseError):
                    yield from list(self._rows("reports", "WHERE entrant = ? AND game = ?", number, game))

    def is_sound(self) -> bool:
        """Whether SQLite's own pages and indexes are."""
        with suppress(sqlite3.DatabaseError):
            return bool(self._sql.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
        return False


def repair(folder: Path, accepts_loss: bool = False) -> Repair:
    """The caller holds the league's lock. Damaged leaderboards are left out, for the caller to rebuild."""
    path = folder / folders.DATABASE
    with explaining_errors(path):
        try:
            return _repair(path, accepts_loss)
        except sqlite3.DatabaseError as error:
            if schema.is_obstacle(error):
                raise
            raise schema.damaged(path, f"beyond repair: {error}", offers_a_repair=False) from None
        finally:
            path.with_suffix(".partial").unlink(missing_ok=True)


def _repair(path: Path, accepts_loss: bool) -> Repair:
    with closing(schema.connect_even_if_cut_short(path)) as old, new_file(path) as (new, _):
        source = _Salvage(old, path.parent)
        if source.excerpt:
            raise InputError(
                f"{path.parent} is feedback, which cannot be repaired. Ask the organiser for it again."
            )
        if not source.has_checksums:
            raise schema.Damage("its format has no checksums that would tell which games are intact")
        schema.migrate(new)
        new.execute("BEGIN")
        found = _copy(source, new)
        new.execute("COMMIT")
        if 2 * found.lost_games > source.played() and not accepts_loss:
            raise InputError(
                f"a repair of {path} would lose {found.lost_games:,} of its {source.played():,} games, so nothing "
                "was changed. Restore it from a backup, or add --accept-loss."
            )
        if (
            found.lost_games
            or found.lost_reports
            or found.lost_values
            or found.rebuilt_rows
            or not source.is_sound()
        ):
            with suppress(sqlite3.DatabaseError):
                old.execute("PRAGMA wal_checkpoint")
            names = (path.with_name(f"damaged-{number}.sqlite") for number in itertools.count(1))
            found.damaged_file = Path(shutil.copy(path, next(name for name in names if not name.exists())))
            new.backup(old)  # In one transaction, which is safe beside a reader.
    return found


def _copy(source: _Salvage, connection: sqlite3.Connection) -> Repair:
    _ = source.settings  # Without them there is no league.
    StoreWriter(connection, source.folder).copy_rows(schema.METADATA, values := source.intact_metadata())
    for table in ("entrants", "versions"):
        StoreWriter(connection, source.folder).copy_rows(table, source.whole_table(table))
    target, nights = StoreWriter(connection, source.folder), source.nights()
    found = Repair(has_nights=bool(nights), lost_values=max(source.row_count(schema.METADATA) - len(values), 0))

    stage_rows = list(source.intact_rows("stages", source.last_id("stages")))
    if not nights:  # Each stage may depend on all that came before it.
        stage_rows = [row for number, row in enumerate(stage_rows, 1) if row[0] == number]
    target.copy_rows("stages", stage_rows)
    found.rebuilt_rows += source.row_count("stages") - len(stage_rows)
    target.set_metadata(played=0)
    kept = _copy_games(source, target, list(map(stage_from, stage_rows)), found)
    found.lost_games = max(source.played() - target.played(), 0)
    _move_the_marks(source, target, kept, nights)
    if found.lost_games and not nights:
        target.set_metadata(finished=False)

    reports, names = list(source.intact_reports()), source.names()
    for number, game, *report in reports:
        target.set_report(names[number], game, serializers.load_report(report))
    found.lost_reports = max(source.row_count("reports") - len(reports), 0)

    boards = list(source.intact_rows("boards", len(nights)))
    target.copy_rows("boards", boards)
    # The next night stores new summaries, from the games that are left.
    summaries = sum(source.summary(scope) is not None for scope in [*source.game_ids, OVERALL])
    found.rebuilt_rows += source.row_count("boards") - len(boards) + source.row_count("summaries") - summaries
    return found


def _copy_games(source: _Salvage, target: StoreWriter, stages: list[StoredStage], found: Repair) -> list[_Block]:
    """Copy each block whose games are all intact. The row of a block only repeats what its games say."""
    old_ids = {row[4]: row[0] for row in source.intact_rows("blocks", source.last_id("blocks"))}
    planned, last_id, players = [], 0.0, source.settings.players
    for stored in stages:
        stride = len(stored.stage.tables) * players
        for block in stored.stage.blocks():
            first = stored.first_game_of(block)
            last_id = old_ids.get(first, int(last_id) + 0.5)
            bots = stored.stage.tables[block.table].bots
            planned.append((_Block(last_id, stored.id, first, stride, len(block.deals) * players), bots))
    kept = []
    for place, bots in sorted(planned):
        records = source.records(place)
        if len(records) == place.games:
            target.add_games(records, place.stage, place.stride)
            kept.append(place)
            found.rebuilt_rows += place.first_game not in old_ids
        elif records or place.first_game in old_ids:  # Otherwise it has not been played.
            found.lost_by_bot.update(dict.fromkeys(bots, place.games))
    return kept


def _move_the_marks(source: _Salvage, target: StoreWriter, kept: list[_Block], nights: list[Night]) -> None:
    """Correct the stored counts of the blocks and games that came before some event."""
    games_before = [0, *itertools.accumulate(block.games for block in kept)]
    pardon = bisect_right(kept, source.metadata("pardon", 0), key=lambda block: block.old_id)
    for night in nights:
        pardon = blocks = bisect_right(kept, night.start.stage, key=lambda block: block.stage)
        target.set_night(night._replace(start=night.start._replace(block=blocks, played=games_before[blocks])))
    target.set_metadata(pardon=pardon)
