"""Writing a league's SQLite file. There is one writer, which holds the league's lock."""

import json
import sqlite3
import struct
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.store import folders, schema
from arena.store.outcomes import FAULT_KINDS
from arena.store.reader import Store, StoredEntrant
from arena.store.records import BotReport, GameRecord, UnitResult, game_id, in_schedule_order
from arena.store.settings import Settings
from arena.store.stages import Block, Stage

# A bot that fills the temporary folder may fill this disk too, until it is caught.
FULL_DISK_PAUSES = (0.1, 0.3, 1.0)


_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_cached_json = lru_cache(maxsize=4096)(_json)


class Writer(Store):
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

    def _last_id(self, table: str) -> int:
        return int(self._sql.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()[0])

    def set_metadata(self, **values: object) -> None:
        self._put(schema.METADATA, *[(name, json.dumps(value)) for name, value in values.items()], replacing=True)

    def set_settings(self, settings: Settings) -> None:
        self.set_metadata(**{schema.SETTINGS: settings.as_json()})

    def set_entrant(self, entrant: StoredEntrant) -> None:
        number = self._numbers.setdefault(entrant.name, len(self._numbers))
        row = (number, entrant.name, _json(entrant.games), json.dumps(entrant.identity))
        self._put("entrants", row, replacing=True)

    def scheduled(self) -> int:
        return int(self._sql.execute("SELECT total(games) FROM stages").fetchone()[0])

    def add_stage(self, stage: Stage) -> None:
        row = (
            self._last_id("stages") + 1,
            stage.round,
            self.scheduled() + 1,
            stage.games,
            stage.deals[0],
            stage.deals[-1],
            stage.block_size,
        )
        self._put("stages", (*row, _json(stage.meetings), _json(stage.tables)))

    def blocks_done(self) -> int:
        """Of the last stage. Blocks are stored in order, so this says which."""
        query = "SELECT count(*) FROM blocks WHERE stage = (SELECT max(id) FROM stages)"
        return int(self._sql.execute(query).fetchone()[0])

    def add_block(self, stage: Stage, block: Block, rotations: Sequence[UnitResult], seconds: float) -> None:
        """Stores a block of the last stage, and how long the league has run."""
        for pause in FULL_DISK_PAUSES:
            try:
                return self._add_block(stage, block, rotations, seconds)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_FULL":
                    raise
                time.sleep(pause)
        return self._add_block(stage, block, rotations, seconds)

    def _add_block(self, stage: Stage, block: Block, rotations: Sequence[UnitResult], seconds: float) -> None:
        game, players = stage.tables[block.table].game, len(rotations)
        stride = len(stage.tables) * players
        with self.transaction():
            stage_id, first = self._sql.execute("SELECT id, first_game FROM stages ORDER BY id DESC").fetchone()
            first += stage.place(block.table, block.deals.start)
            records = [
                record._replace(id=game_id(first, stride, index, players), round=stage.round)
                for index, record in enumerate(in_schedule_order(rotations))
            ]
            self._put("games", *map(_row, records))
            place = (self.last_block() + 1, stage_id, stage.round, game, first, stride)
            self._put("blocks", (*place, len(records), self._packed(records)))
            for bot in rotations[0].reports:
                self._add_reports(bot, game, [unit.reports[bot] for unit in rotations])
            self.set_metadata(played=self.played() + len(records), seconds=seconds)

    def _packed(self, records: list[GameRecord]) -> bytes:
        cells = []
        for record in records:
            kinds = record.fault_kinds
            for seat, bot in enumerate(record.seats):
                cells += [self._numbers[bot], record.ranks[seat], FAULT_KINDS.index(kinds.get(seat, ""))]
        return struct.pack(f"<{len(cells)}h", *cells)

    def _add_reports(self, bot: str, game: str, reports: list[BotReport]) -> None:
        key = (self._numbers[bot], game)
        stored = list(self._rows("reports", "WHERE entrant = ? AND game = ?", *key))
        total = BotReport(*stored[0][2:]) if stored else BotReport()
        for report in reports:
            total.add(report)
        self._put("reports", (*key, *vars(total).values()), replacing=True)

    def last_block(self) -> int:
        return self._last_id("blocks")


def _row(record: GameRecord) -> tuple[Any, ...]:
    place = (record.id, record.game, record.round, record.deal)
    outcome = (_cached_json(record.seats), _cached_json(record.ranks), record.ending)
    faults = _json(record.faults) if record.faults else "[]"
    notes = zlib.compress(json.dumps(record.notes).encode()) if record.notes else b""
    return (*place, *outcome, record.seed, record.moves, _json(record.figures), faults, notes)


def _create(path: Path, settings: Settings) -> None:
    """Under another name until it is whole."""
    partial = path.with_suffix(".partial")
    for leftover in (partial, partial.with_name(partial.name + "-journal")):
        leftover.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial, isolation_level=None)) as connection:
        schema.migrate(connection)
        Writer(connection, path.parent).set_settings(settings)
    partial.replace(path)


@contextmanager
def writing(folder: Path, settings: Settings) -> Iterator[Writer]:
    """Opens the league's file, or creates it with those settings."""
    path = folder / folders.DATABASE
    try:
        if not path.exists():
            _create(path, settings)
        with closing(schema.connect(path)) as connection:
            # With a write-ahead log, readers never hold up the run. A power cut can then lose the last
            # blocks, which a resume plays again, but cannot damage the file.
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            try:
                schema.migrate(connection)
                yield Writer(connection, folder)
            finally:
                with suppress(sqlite3.OperationalError):  # Back to one file, unless someone is reading.
                    connection.rollback()
                    connection.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
    except sqlite3.OperationalError as error:
        hint = "Check its permissions." if "readonly" in str(error) else "Is the disk full?"
        raise ArenaError(f"{path} cannot be written: {error}. {hint}") from None
    except sqlite3.DatabaseError as error:
        raise schema.damaged(path, error) from None
