"""Writing a league's SQLite file. There is one writer, which holds the league's lock."""

import json
import sqlite3
import struct
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from arena.errors import ArenaError
from arena.results import folders, schema
from arena.results.outcomes import FAULT_KINDS
from arena.results.records import BotReport, GameRecord, UnitResult
from arena.results.stages import Block, Stage
from arena.results.store import Entrant, Store

LOG_CHARACTERS = 32_000


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Writer(Store):
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        super().__init__(connection, folder)
        self._numbers = {entrant.name: number for number, entrant in enumerate(self.entrants())}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._sql.execute("BEGIN IMMEDIATE")
        with self._sql:
            yield

    def set_facts(self, **facts: object) -> None:
        rows = [(name, json.dumps(value)) for name, value in facts.items()]
        self._sql.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", rows)

    def add_entrant(self, entrant: Entrant) -> None:
        number = self._numbers[entrant.name] = len(self._numbers)
        row = (number, entrant.name, _json(entrant.games), json.dumps(entrant.identity))
        self._sql.execute("INSERT INTO entrants VALUES (?, ?, ?, ?)", row)

    def scheduled(self) -> int:
        return int(self._sql.execute("SELECT total(games) FROM stages").fetchone()[0])

    def add_stage(self, stage: Stage) -> None:
        row = (
            stage.round,
            self.scheduled() + 1,
            stage.games,
            stage.deals[0],
            stage.deals[-1],
            stage.block_size,
        )
        with self.transaction():
            self._sql.execute(
                "INSERT INTO stages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*row, _json(stage.meetings), _json(stage.tables)),
            )
            self.set_facts(finished=False)

    def blocks_done(self) -> int:
        """Of the last stage. Blocks are stored in order, so this says which."""
        query = "SELECT count(*) FROM blocks WHERE stage = (SELECT max(id) FROM stages)"
        return int(self._sql.execute(query).fetchone()[0])

    def add_block(self, stage: Stage, block: Block, rotations: Sequence[UnitResult], seconds: float) -> None:
        """Stores a block of the last stage, and how long the league has run."""
        game, players = stage.tables[block.table].game, len(rotations)
        records = [record for deal in zip(*(unit.games for unit in rotations), strict=True) for record in deal]
        stride = len(stage.tables) * players
        with self.transaction():
            stage_id, first = self._sql.execute("SELECT id, first_game FROM stages ORDER BY id DESC").fetchone()
            first += stage.place(block.table, block.deals.start)
            self._sql.executemany(
                "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (
                        first + index // players * stride + index % players,
                        game,
                        stage.round,
                        *_columns(record),
                    )
                    for index, record in enumerate(records)
                ],
            )
            self._sql.execute(
                "INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                (stage_id, stage.round, game, first, stride, len(records), self._packed(records)),
            )
            for unit in rotations:
                for bot, report in unit.reports.items():
                    self._add_report(bot, game, report)
            self.set_facts(played=self.played() + len(records), seconds=seconds)

    def _packed(self, records: list[GameRecord]) -> bytes:
        cells = []
        for record in records:
            kinds = {fault.seat: FAULT_KINDS.index(fault.kind) for fault in record.faults}
            for seat, bot in enumerate(record.seats):
                cells += [self._numbers[bot], record.ranks[seat], kinds.get(seat, 0)]
        return struct.pack(f"<{len(cells)}h", *cells)

    def _add_report(self, bot: str, game: str, report: BotReport) -> None:
        self._sql.execute(
            """INSERT INTO reports VALUES
                   (:entrant, :game, :decisions, :seconds, :slowest, :start_seconds, :peak_mb, :log)
               ON CONFLICT DO UPDATE SET decisions = decisions + :decisions, seconds = seconds + :seconds,
                   slowest = max(slowest, :slowest), start_seconds = max(start_seconds, :start_seconds),
                   peak_mb = max(peak_mb, :peak_mb), log = substr(log || :log, -:kept)""",
            {
                **vars(report),
                "log": report.log.replace("\0", ""),
                "entrant": self._numbers[bot],
                "game": game,
                "kept": LOG_CHARACTERS,
            },
        )

    def last_block(self) -> int:
        return int(self._sql.execute("SELECT coalesce(max(id), 0) FROM blocks").fetchone()[0])

    def save_ratings(self) -> None:
        """Only when no stored game comes after one that is missing, since ratings follow the schedule."""
        self.set_facts(ratings={"block": self.last_block(), "ratings": self.ratings()})


def _columns(record: GameRecord) -> tuple[Any, ...]:
    deal, seats, ranks, ending, key, moves, figures, faults = record
    return deal, _json(seats), _json(ranks), ending, key, moves, _json(figures), _json(faults)


def _create(path: Path, terms: dict[str, Any]) -> None:
    """Under another name until it is whole."""
    partial = path.with_suffix(".partial")
    for leftover in (partial, partial.with_name(partial.name + "-journal")):
        leftover.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial, isolation_level=None)) as connection:
        schema.migrate(connection, 0)
        Writer(connection, path.parent).set_facts(terms=terms)
    partial.replace(path)


@contextmanager
def writing(folder: Path, terms: dict[str, Any]) -> Iterator[Writer]:
    """Opens the league's file, or creates it with those terms."""
    path = folder / folders.DATABASE
    try:
        if not path.exists():
            _create(path, terms)
        with closing(schema.connect(path)) as connection:
            # With a write-ahead log, readers never hold up the run. A power cut can then lose the last
            # blocks, which a resume plays again, but cannot damage the file.
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            yield Writer(connection, folder)
            with suppress(sqlite3.OperationalError):  # Back to one file, unless someone is reading.
                connection.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
    except sqlite3.OperationalError as error:
        raise ArenaError(f"{path} cannot be written: {error}. Is the disk full?") from None
    except sqlite3.DatabaseError as error:
        raise schema.damaged(path, error) from None
