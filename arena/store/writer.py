"""Writing a league's SQLite file. There is one writer, which holds the league's lock."""

import json
import shutil
import sqlite3
import struct
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from arena.errors import MachineError
from arena.store import figures, folders, schema, serializers
from arena.store.nights import Night, Start
from arena.store.outcomes import FAULT_KINDS
from arena.store.reader import Store, StoredEntrant, stage_from
from arena.store.records import BotReport, GameRecord, UnitResult, game_id, in_schedule_order
from arena.store.settings import LeagueSettings
from arena.store.stages import Block, Stage, StoredStage
from arena.store.versions import SubmissionStatus, Version

# A bot that fills the temporary folder may fill this disk too, until it is caught.
FULL_DISK_PAUSES = (0.1, 0.3, 1.0)
WAYS_OUT = {
    "READONLY": "Check its permissions.",
    "CANTOPEN": "Check its permissions.",
    "BUSY": "Close the program that is writing to it.",
}


_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_cached_json = lru_cache(maxsize=4096)(_json)


class StoreWriter(Store):
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        super().__init__(connection, folder)
        self._numbers = {entrant.name: number for number, entrant in enumerate(self.entrants())}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._sql.execute("BEGIN IMMEDIATE")
        with self._sql:
            yield

    def _put(self, table: str, *rows: tuple[Any, ...], replacing: bool = False) -> None:
        statement = f"{'REPLACE' if replacing else 'INSERT'} INTO {table} VALUES ({'?, ' * len(rows[0])}?)"
        self._sql.executemany(statement, [(*row, schema.checksum(*row)) for row in rows])

    def copy_rows(self, table: str, rows: Iterable[tuple[Any, ...]]) -> None:
        """Store rows as another file of this league had them, without their checksums."""
        for row in rows:
            self._put(table, row)

    def _last_id(self, table: str) -> int:
        return int(self._sql.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()[0])

    def set_metadata(self, **values: object) -> None:
        self._put(schema.METADATA, *[(name, json.dumps(value)) for name, value in values.items()], replacing=True)

    def set_settings(self, settings: LeagueSettings) -> None:
        self.set_metadata(**{schema.SETTINGS: serializers.dump_settings(settings)})

    def set_entrant(self, entrant: StoredEntrant) -> None:
        number = self._numbers.setdefault(entrant.name, len(self._numbers))
        row = (number, entrant.name, _json(entrant.games), json.dumps(entrant.identity))
        self._put("entrants", row, replacing=True)

    def names(self) -> list[str]:
        return list(self._numbers)

    def add_submissions(self, new: Sequence[Version], receipts: Sequence[SubmissionStatus]) -> None:
        for version in new:
            *columns, choices = serializers.dump_version(version)
            self._put("versions", (self._last_id("versions") + 1, *columns, json.dumps(choices)))
        self.set_metadata(receipts=list(map(serializers.dump_receipt, receipts)))

    def next_start(self) -> Start:
        return Start(
            self.last_block(), self._last_id("stages"), self.highest_round(), self.scheduled(), self.played()
        )

    def set_night(self, night: Night) -> None:
        number, began, *lists = serializers.dump_night(night)
        self._put("nights", (number, began, *map(_json, lists)), replacing=True)

    def set_board(self, night: int, board: dict[str, Any]) -> None:
        self._put("boards", (night, zlib.compress(json.dumps(board).encode())), replacing=True)

    def set_summary(self, scope: str, nights: int, without: Sequence[str], packed: bytes) -> None:
        self._put("summaries", (scope, nights, _json(without), packed), replacing=True)

    def scheduled(self) -> int:
        last = self._sql.execute("SELECT first_game + games - 1 FROM stages ORDER BY id DESC LIMIT 1").fetchone()
        return int(last[0]) if last else 0

    def highest_round(self) -> int:
        start = self.start
        found = self._sql.execute("SELECT max(round) FROM stages WHERE id > ?", [start.stage]).fetchone()[0]
        return int(found or start.round)

    def add_stage(self, stage: Stage) -> StoredStage:
        stored = StoredStage(self._last_id("stages") + 1, self.scheduled() + 1, stage)
        size = (stage.games, stage.deals[0], stage.deals[-1], stage.block_size)
        tables = list(map(serializers.dump_table, stage.tables))
        row = (stored.id, stage.round, stored.first_game, *size, _json(stage.meetings), _json(tables))
        self._put("stages", row)
        return stored

    def unplayed(self) -> list[tuple[StoredStage, list[Block]]]:
        """The blocks that have been scheduled and are not stored, oldest first. None outlasts its night."""
        start = self.start
        if self.played() - start.played == self.scheduled() - start.scheduled:
            return []
        blocks = self._sql.execute("SELECT stage, first_game, games FROM blocks WHERE id > ?", [start.block])
        totals, done = Counter[int](), set()
        for stage, first, games in blocks:
            totals[stage] += games
            done.add(first)
        rows = self._rows("stages", "WHERE id > ? ORDER BY id", start.stage)
        stages = [stage_from(row) for row in rows if totals[row[0]] < row[3]]
        return [
            (stored, [block for block in stored.stage.blocks() if stored.first_game_of(block) not in done])
            for stored in stages
        ]

    def commit(self, write: Callable[[], None]) -> None:
        """Does that in one transaction."""
        for pause in (*FULL_DISK_PAUSES, None):
            try:
                with self.transaction():
                    return write()
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_FULL" or pause is None:
                    raise
                time.sleep(pause)

    def add_block(self, stored: StoredStage, block: Block, rotations: Sequence[UnitResult]) -> None:
        stage, first, players = stored.stage, stored.first_game_of(block), len(rotations)
        game, stride = stage.tables[block.table].game, len(stage.tables) * players
        records = [
            record._replace(id=game_id(first, stride, index, players), round=stage.round)
            for index, record in enumerate(in_schedule_order(rotations))
        ]
        self.add_games(records, stored.id, stride)
        self.add_reports(game, rotations)

    def add_games(self, records: list[GameRecord], stage: int, stride: int) -> None:
        """One block's."""
        self._put("games", *map(_row, records))
        place = (self.last_block() + 1, stage, records[0].round, records[0].game, records[0].id, stride)
        self._put("blocks", (*place, len(records), self._packed(records), figures.pack(records)))
        self.set_metadata(played=self.played() + len(records))

    def _packed(self, records: list[GameRecord]) -> bytes:
        cells = []
        for record in records:
            kinds = record.fault_kinds
            for seat, bot in enumerate(record.seats):
                cells += [self._numbers[bot], record.ranks[seat], FAULT_KINDS.index(kinds.get(seat, ""))]
        return struct.pack(f"<{len(cells)}h", *cells)

    def add_reports(self, game: str, rotations: Sequence[UnitResult]) -> None:
        for bot in rotations[0].reports:
            key = (self._numbers[bot], game)
            stored = list(self._rows("reports", "WHERE entrant = ? AND game = ?", *key))
            total = serializers.load_report(stored[0][2:]) if stored else BotReport()
            for unit in rotations:
                total.add(unit.reports[bot])
            self.set_report(bot, game, total)

    def set_report(self, bot: str, game: str, report: BotReport) -> None:
        self._put("reports", (self._numbers[bot], game, *serializers.dump_report(report)), replacing=True)

    def last_block(self) -> int:
        return self._last_id("blocks")


def _row(record: GameRecord) -> tuple[Any, ...]:
    place = (record.id, record.game, record.round, record.deal)
    outcome = (_cached_json(record.seats), _cached_json(record.ranks), record.ending)
    faults = _json(list(map(serializers.dump_fault, record.faults))) if record.faults else "[]"
    notes = (
        zlib.compress(json.dumps(list(map(serializers.dump_note, record.notes))).encode()) if record.notes else b""
    )
    return (*place, *outcome, record.seed, record.moves, _json(record.figures), faults, notes)


@contextmanager
def new_file(path: Path) -> Iterator[tuple[sqlite3.Connection, Path]]:
    """Open an empty database beside `path`, and yield it with its own path."""
    partial = path.with_suffix(".partial")
    for suffix in ("", "-journal", "-wal", "-shm"):
        partial.with_name(partial.name + suffix).unlink(missing_ok=True)
    with closing(sqlite3.connect(partial, isolation_level=None)) as connection:
        yield connection, partial


def _create(path: Path, settings: LeagueSettings) -> None:
    """Under another name until it is whole."""
    with new_file(path) as (connection, partial):
        schema.migrate(connection)
        StoreWriter(connection, path.parent).set_settings(settings)
        connection.execute("PRAGMA journal_mode = WAL")
    partial.replace(path)


def _use_a_write_ahead_log(path: Path) -> None:
    """With that log, a reader never holds up a run. The file keeps the setting.

    An earlier arena turned the log off after each run, and it cannot be turned on while somebody reads. Then the
    reader keeps the old file, and a copy takes its place.
    """
    with closing(schema.connect(path)) as connection:
        try:
            connection.executescript("PRAGMA busy_timeout = 1000; PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
        with new_file(path) as (copy, partial):
            connection.backup(copy)
            copy.execute("PRAGMA journal_mode = WAL")
    shutil.copymode(path, partial)
    partial.replace(path)


@contextmanager
def writing(folder: Path, settings: LeagueSettings) -> Iterator[StoreWriter]:
    """Opens the league's file, or creates it with those settings."""
    path = folder / folders.DATABASE
    with explaining_errors(path):
        if not path.exists():
            _create(path, settings)
        _use_a_write_ahead_log(path)
        with closing(schema.connect(path)) as connection:
            # A power cut can then lose the last blocks, which a resume plays again, but cannot damage the file.
            connection.execute("PRAGMA synchronous = NORMAL")
            schema.migrate(connection)
            yield StoreWriter(connection, folder)


@contextmanager
def explaining_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's errors, while that file is written, into messages."""
    try:
        with schema.reporting_damage(path):
            yield
    except sqlite3.DatabaseError as error:
        kind = error.sqlite_errorname.split("_")[1]
        raise MachineError(
            f"{path} cannot be written: {error}. {WAYS_OUT.get(kind, 'Is the disk full?')}"
        ) from None
