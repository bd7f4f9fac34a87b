"""Writes a league's SQLite file. A writer holds the league's lock, unless it only adds luck to old games."""

import json
import shutil
import sqlite3
import struct
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from arena import paths
from arena.errors import MachineError
from arena.store import figures, folders, migrations, schema, serializers
from arena.store.outcomes import FAULT_KINDS
from arena.store.reader import BlockLuck, Store, StoredBlock, StoredEntrant, StoredSummary
from arena.store.records import BotReport, GameRecord, UnitResult, game_id, in_schedule_order
from arena.store.serializers import DatabaseRow
from arena.store.stages import Block, Stage, StoredStage
from arena.store.state import ADJUSTED, LeagueSettings, Night, NightStart
from arena.store.submissions import SubmissionStatus, Version

# A bot that fills the temporary folder may fill this disk too, until the bot is stopped.
FULL_DISK_PAUSES = (0.1, 0.3, 1.0)


class StoreWriter(Store):
    @cached_property
    def _numbers(self) -> dict[str, int]:
        """The row id of each entrant, by key."""
        return {key: number for number, key in enumerate(self.entrants)}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._sql.execute("BEGIN IMMEDIATE")
        with self._sql:
            yield

    def commit(self, write: Callable[[], None]) -> None:
        """Call `write` in one transaction, and try again for a moment if the disk is full."""
        for pause in (*FULL_DISK_PAUSES, None):
            try:
                with self.transaction():
                    return write()
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_FULL" or pause is None:
                    raise
                time.sleep(pause)

    def put_rows(self, table: str, rows: Iterable[DatabaseRow], replace: bool = False) -> None:
        columns = f"{schema.COLUMNS[table]}, checksum"
        marks = ", ".join("?" * len(columns.split(",")))
        statement = f"{'REPLACE' if replace else 'INSERT'} INTO {table} ({columns}) VALUES ({marks})"
        self._sql.executemany(statement, [(*row, schema.checksum(*row)) for row in rows])

    def write_fact(self, name: str, value: object) -> None:
        self.put_rows("facts", [(name, json.dumps(value))], replace=True)

    def set_entrant(self, entrant: StoredEntrant) -> None:
        number = self._numbers.setdefault(entrant.key, len(self._numbers))
        self.entrants[entrant.key] = entrant
        games, identity = serializers.to_json(entrant.games), json.dumps(entrant.identity)
        row = (number, entrant.key, games, identity, entrant.bot, entrant.version)
        self.put_rows("entrants", [row], replace=True)

    def add_submissions(self, new: Sequence[Version], statuses: Iterable[SubmissionStatus]) -> None:
        numbered = enumerate(new, self._last_id("versions") + 1)
        rows = [(number, *fields, json.dumps(choices)) for number, (*fields, choices) in numbered]
        self.put_rows("versions", rows)
        self.state.submissions = list(statuses)

    def next_night_start(self) -> NightStart:
        return NightStart(
            block=self.last_block(),
            stage=self._last_id("stages"),
            round=self.highest_round(),
            scheduled=self._last_scheduled_game(),
            played=self.state.played,
        )

    def set_night(self, night: Night) -> None:
        self.put_rows("nights", [serializers.night_to_row(night)], replace=True)

    def set_board(self, night: int, board: dict[str, Any]) -> None:
        self.put_rows("boards", [(night, serializers.compress(board))], replace=True)

    def set_summary(self, scope: str, summary: StoredSummary) -> None:
        row = (scope, summary.nights, serializers.to_json(summary.disqualified), summary.packed, summary.rate_by)
        self.put_rows("summaries", [row], replace=True)

    def last_block(self) -> int:
        return self._last_id("blocks")

    def _last_scheduled_game(self) -> int:
        last = self._sql.execute("SELECT first_game + games - 1 FROM stages ORDER BY id DESC LIMIT 1").fetchone()
        return int(last[0]) if last else 0

    def highest_round(self) -> int:
        start = self.latest_night.start
        highest = self._sql.execute("SELECT max(round) FROM stages WHERE id > ?", [start.stage]).fetchone()[0]
        return int(highest or start.round)

    def add_stage(self, stage: Stage) -> StoredStage:
        stored = StoredStage(self._last_id("stages") + 1, self._last_scheduled_game() + 1, stage)
        self.put_rows("stages", [serializers.stage_to_row(stored)])
        return stored

    def unplayed(self) -> list[tuple[StoredStage, list[Block]]]:
        """Return the blocks of the latest night that are scheduled but not stored, oldest first."""
        start = self.latest_night.start
        if self.state.played - start.played == self._last_scheduled_game() - start.scheduled:
            return []
        blocks = self._sql.execute("SELECT stage, first_game, games FROM blocks WHERE id > ?", [start.block])
        games_by_stage, first_games = Counter[int](), set()
        for stage, first_game, games in blocks:
            games_by_stage[stage] += games
            first_games.add(first_game)
        rows = self._rows("stages", "WHERE id > ? ORDER BY id", start.stage)
        incomplete = [serializers.stage_from_row(row) for row in rows if games_by_stage[row[0]] < row[3]]
        return [
            (stored, [block for block in stored.stage.blocks() if stored.first_game_of(block) not in first_games])
            for stored in incomplete
        ]

    def add_block(self, stored: StoredStage, block: Block, rotations: Sequence[UnitResult]) -> StoredBlock:
        stage, first, players = stored.stage, stored.first_game_of(block), len(rotations)
        game, stride = stage.tables[block.table].game, len(stage.tables) * players
        records = [
            record._replace(id=game_id(first, stride, index, players), round=stage.round)
            for index, record in enumerate(in_schedule_order(rotations))
        ]
        self.add_reports(game, rotations)
        return self.add_games(records, stored.id, stride)

    def add_games(
        self, records: list[GameRecord], stage: int, stride: int, luck: BlockLuck | None = None
    ) -> StoredBlock:
        """Store the games of one block, and the block's own row."""
        self.put_rows("games", map(serializers.game_to_row, records))
        place = (self.last_block() + 1, stage, records[0].round, records[0].game, records[0].id, stride)
        row = (*place, len(records), self._pack_outcomes(records), figures.pack(records), *(luck or (None, None)))
        self.put_rows("blocks", [row])
        self.state.played += len(records)
        return self._block(row)

    def add_luck(self, block: StoredBlock, luck: BlockLuck, mixes: Mapping[str, bytes]) -> None:
        """Do nothing if the block has changed since it was read, as when another process has added its luck."""
        for row in list(self._rows("blocks", "WHERE id = ?", block.id)):
            if self._block(row) == block:
                self.put_rows("blocks", [(*row[:-2], *luck)], replace=True)
                self.put_rows("style_mixes", self._mix_rows(block, luck, mixes), replace=True)
                if block.id <= self.latest_night.start.block:  # The summaries of earlier nights lack this luck.
                    self._sql.execute("DELETE FROM summaries WHERE rate_by = ?", [ADJUSTED])

    def _pack_outcomes(self, records: list[GameRecord]) -> bytes:
        cells = []
        for record in records:
            kinds = record.fault_kinds
            for seat, key in enumerate(record.seats):
                cells += [self._numbers[key], record.ranks[seat], FAULT_KINDS.index(kinds.get(seat, ""))]
        return struct.pack(f"<{len(cells)}h", *cells)

    def add_reports(self, game: str, rotations: Sequence[UnitResult]) -> None:
        for key in rotations[0].reports:
            stored = list(self._rows("reports", "WHERE entrant = ? AND game = ?", self._numbers[key], game))
            total = serializers.report_from_row(stored[0]) if stored else BotReport()
            for unit in rotations:
                total.add(unit.reports[key])
            self.set_report(key, game, total)

    def set_report(self, key: str, game: str, report: BotReport) -> None:
        self.put_rows("reports", [serializers.report_to_row(self._numbers[key], game, report)], replace=True)


def _create(path: Path, settings: LeagueSettings) -> None:
    """The file has a temporary name until it is complete."""
    with schema.new_file(path) as (connection, partial):
        migrations.migrate(connection, path.parent)
        StoreWriter(connection, path.parent).state.settings = settings
        connection.execute("PRAGMA journal_mode = WAL")
    paths.replace(partial, path)


def _enable_write_ahead_log(path: Path) -> None:
    """With a write-ahead log, a reader never blocks a run.

    If a file has the log turned off, it cannot be turned on while somebody reads the file. In that case the reader
    keeps the old file, and a copy takes its place.
    """
    with closing(schema.connect(path)) as connection:
        try:
            connection.executescript("PRAGMA busy_timeout = 1000; PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
        with schema.new_file(path) as (copy, partial):
            connection.backup(copy)
            copy.execute("PRAGMA journal_mode = WAL")
    shutil.copymode(path, partial)
    paths.replace(partial, path)


@contextmanager
def writing(folder: Path, settings: LeagueSettings) -> Iterator[StoreWriter]:
    """Open the league's file for writing. If there is none, create it with those settings."""
    path = folder / folders.DATABASE
    with schema.reporting_write_errors(path):
        if not path.exists():
            _create(path, settings)
        _enable_write_ahead_log(path)
        with closing(schema.connect(path)) as connection:
            # A power cut can then lose the last blocks, which a resume plays again, but cannot damage the file.
            connection.execute("PRAGMA synchronous = NORMAL")
            migrations.migrate(connection, folder)
            migrations.delete_copies()  # A run may last all night.
            yield StoreWriter(connection, folder)


@contextmanager
def adding_luck(folder: Path, on_upgrade: Callable[[], None] = lambda: None) -> Iterator[StoreWriter]:
    """Open a stored league in order to add luck. That can take hours, so a run may start or go on meanwhile."""
    path = folder / folders.DATABASE
    with schema.reporting_write_errors(path), closing(schema.connect(path)) as connection:
        if schema.version_of(connection) < schema.FORMAT_VERSION:
            with folders.keeping_runs_out(folder) as is_idle:
                if not is_idle:
                    raise MachineError(f"{folder} is being run by an older arena. Try again after that run.")
                migrations.migrate(connection, folder)
            on_upgrade()
        connection.execute("PRAGMA synchronous = NORMAL")
        yield StoreWriter(connection, folder)
