"""Rebuilds a damaged results file from the rows that still pass their checksums."""

import itertools
import json
import shutil
import sqlite3
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.store import folders, migrations, schema, serializers
from arena.store.outcomes import OVERALL
from arena.store.reader import Store, StoredBlock
from arena.store.records import GameRecord, block_game_ids
from arena.store.serializers import DatabaseRow
from arena.store.stages import StoredStage
from arena.store.state import Night
from arena.store.writer import StoreWriter


@dataclass
class RepairResult:
    lost_games: int = 0
    lost_by_bot: Counter[str] = field(default_factory=Counter)
    """This covers only the lost games whose players are still known."""
    lost_reports: int = 0
    lost_values: int = 0
    """Values of the run state, such as the time used. They are reset to their defaults."""
    rebuilt_rows: int = 0
    replays_lost_games: bool = False
    """Whether the next run plays the lost games again. A season goes on without them."""
    damaged_file: Path | None = None
    """Where the damaged file is kept. None if nothing was damaged."""


class _Block(NamedTuple):
    old_id: float
    """Halfway between two ids if the block's own row is damaged."""
    stage: int
    first_game: int
    stride: int
    games: int


class _DamagedStore(Store):
    """Reads one row at a time, so that a damaged row or page does not hide the intact ones."""

    def read_fact(self, name: str) -> Any:
        rows = self._intact_rows("facts", name, column="name")
        return json.loads(rows[0][1]) if rows else None

    def game_count(self) -> int:
        return self.state.played or self.row_count("games")

    def row_count(self, table: str) -> int:
        with suppress(sqlite3.DatabaseError):
            return int(self._sql.execute(f"SELECT count(*) FROM {table}").fetchone()[0])
        return 0

    def whole_table(self, table: str) -> list[DatabaseRow]:
        return list(self._rows(table, "NOT INDEXED"))

    def intact_facts(self) -> list[DatabaseRow]:
        raw_names = {name for (name,) in self._sql.execute("SELECT CAST(name AS BLOB) FROM facts")}
        names = sorted(name.decode(errors="replace") for name in raw_names if name)
        return [row for name in names for row in self._intact_rows("facts", name, column="name")]

    def intact_table(self, table: str) -> list[DatabaseRow]:
        last_id = 2 * self.game_count() + 1000  # This is high enough if the table's last page is damaged.
        with suppress(sqlite3.DatabaseError):
            last_id = min(self._last_id(table), last_id)
        return self._rows_by_id(table, range(1, last_id + 1))

    def intact_blocks(self) -> list[StoredBlock]:
        return list(map(self._block, self.intact_table("blocks")))

    def intact_style_mixes(self) -> list[DatabaseRow]:
        with suppress(sqlite3.DatabaseError):
            return self.whole_table("style_mixes")
        return []

    def intact_games(self, block: _Block) -> list[GameRecord]:
        ids = block_game_ids(block.first_game, block.stride, block.games, self._players)
        return list(map(serializers.game_from_row, self._rows_by_id("games", ids)))

    def _rows_by_id(self, table: str, ids: Iterable[int]) -> list[DatabaseRow]:
        return [row for number in ids for row in self._intact_rows(table, number) if row[0] == number]

    def intact_reports(self) -> Iterator[DatabaseRow]:
        for number in range(len(self.entrants)):
            for game in self.game_ids:
                with suppress(sqlite3.DatabaseError):
                    yield from list(self._rows("reports", "WHERE entrant = ? AND game = ?", number, game))

    def passes_integrity_check(self) -> bool:
        with suppress(sqlite3.DatabaseError):
            return bool(self._sql.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
        return False


def repair(folder: Path, accepts_loss: bool = False) -> RepairResult:
    """The caller holds the league's lock. Damaged leaderboards are left out, for the caller to rebuild."""
    path = folder / folders.DATABASE
    with schema.reporting_write_errors(path):
        try:
            return _repair(path, accepts_loss)
        except sqlite3.DatabaseError as error:
            if schema.is_access_error(error):
                raise
            raise schema.damage_error(path, f"beyond repair: {error}", suggests_repair=False) from None
        finally:
            path.with_suffix(".partial").unlink(missing_ok=True)


def _repair(path: Path, accepts_loss: bool) -> RepairResult:
    with closing(schema.connect_even_if_truncated(path)) as old, schema.new_file(path) as (new, _):
        if not migrations.has_checksums(old):
            raise schema.Damage("it has no checksums that would show which games are intact")
        with migrations.in_current_format(old, path.parent) as readable:
            source = _DamagedStore(readable, path.parent)
            if source.state.feedback:
                raise InputError(
                    f"{path.parent} is feedback, which cannot be repaired. Ask the organiser for a copy."
                )
            migrations.migrate(new, path.parent)
            target = StoreWriter(new, path.parent)
            with target.transaction():
                result = _copy(source, target)
            total, is_intact = source.game_count(), source.passes_integrity_check()
        if 2 * result.lost_games > total and not accepts_loss:
            raise InputError(
                f"a repair of {path} would lose {result.lost_games:,} of its {total:,} games, so nothing "
                "was changed. Restore it from a backup, or add --accept-loss."
            )
        if result.lost_games or result.lost_reports or result.lost_values or result.rebuilt_rows or not is_intact:
            with suppress(sqlite3.DatabaseError):
                old.execute("PRAGMA wal_checkpoint")
            names = (path.with_name(f"damaged-{number}.sqlite") for number in itertools.count(1))
            result.damaged_file = Path(shutil.copy(path, next(name for name in names if not name.exists())))
            new.backup(old)  # This is one transaction, so it is safe while somebody reads.
    return result


def _copy(source: _DamagedStore, target: StoreWriter) -> RepairResult:
    result = RepairResult(replays_lost_games=not source.settings.is_season)
    facts, nights = source.intact_facts(), source.nights()
    target.put_rows("facts", facts)
    result.lost_values = max(source.row_count("facts") - len(facts), 0)
    for table in ("entrants", "versions"):
        target.put_rows(table, source.whole_table(table))

    stage_rows = source.intact_table("stages")
    if result.replays_lost_games:  # A stage may depend on all earlier ones, so keep none after a gap.
        stage_rows = [row for number, row in enumerate(stage_rows, 1) if row[0] == number]
    target.put_rows("stages", stage_rows)
    result.rebuilt_rows += source.row_count("stages") - len(stage_rows)

    target.state.played = 0
    kept = _copy_games(source, target, list(map(serializers.stage_from_row, stage_rows)), result)
    result.lost_games = max(source.game_count() - target.state.played, 0)
    _renumber_blocks(source, target, kept, nights)
    if result.lost_games and result.replays_lost_games:
        target.state.is_finished = False

    reports = list(source.intact_reports())
    target.put_rows("reports", reports)
    result.lost_reports = max(source.row_count("reports") - len(reports), 0)
    target.put_rows("style_mixes", source.intact_style_mixes())
    boards = source.intact_table("boards")
    target.put_rows("boards", boards)
    # The summaries are not copied. The next night stores new ones, from the games that are left.
    summaries = sum(source.summary(scope) is not None for scope in [*source.game_ids, OVERALL])
    result.rebuilt_rows += source.row_count("boards") - len(boards) + source.row_count("summaries") - summaries
    return result


def _copy_games(
    source: _DamagedStore, target: StoreWriter, stages: list[StoredStage], result: RepairResult
) -> list[_Block]:
    """Copy each block whose games are all intact. The row of a block only repeats what its games say."""
    old_blocks = source.intact_blocks()
    old_ids = {block.first_game: block.id for block in old_blocks}
    lucks = {block.first_game: block.luck for block in old_blocks}  # The next run measures any that is lost.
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
        records = source.intact_games(place)
        if len(records) == place.games:
            target.add_games(records, place.stage, place.stride, lucks.get(place.first_game))
            kept.append(place)
            result.rebuilt_rows += place.first_game not in old_ids
        elif records or place.first_game in old_ids:  # Otherwise the block has not been played.
            result.lost_by_bot.update(dict.fromkeys(bots, place.games))
    return kept


def _renumber_blocks(source: _DamagedStore, target: StoreWriter, kept: list[_Block], nights: list[Night]) -> None:
    """Correct the block numbers and game counts at which each night, and the last pardon, began."""
    games_before = [0, *itertools.accumulate(block.games for block in kept)]
    for night in nights:
        blocks = bisect_right(kept, night.start.stage, key=lambda block: block.stage)
        target.set_night(night._replace(start=night.start._replace(block=blocks, played=games_before[blocks])))
    pardon = bisect_right(kept, float(source.state.pardon_block), key=lambda block: block.old_id)
    target.state.pardon_block = max(pardon, target.latest_night.start.block)
