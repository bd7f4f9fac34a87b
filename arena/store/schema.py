"""The columns and checksums of a results file, opening it safely, and reporting damage."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zlib import crc32

from arena import advice
from arena.errors import InputError, MachineError

APPLICATION_ID = 0x43424152
FORMAT_VERSION = 3
COLUMNS = {
    "facts": "name, value",
    "entrants": "id, name, games, identity, bot, version",
    "versions": "id, bot, number, night, content, path, choices",
    "nights": "id, began, start, playing, disqualified",
    "stages": "id, round, first_game, games, first_deal, last_deal, block_size, meetings, tables",
    "blocks": "id, stage, round, game, first_game, stride, games, outcomes, figures, evaluation, luck",
    "games": "id, game, round, deal, seats, ranks, ending, seed, moves, figures, faults, notes",
    "reports": (
        "entrant, game, decisions, seconds, slowest, start_seconds, peak_mb, log, "
        "waited, total_seconds, total_waited, finishes, hangs, restarts"
    ),
    "boards": "id, board",
    "summaries": "scope, nights, leaves_out, packed, rate_by",
    "style_mixes": "id, packed",
}
"""The columns of each table. Every row also has a `checksum` of these. The migrations create the tables."""
WRITE_ERROR_ADVICE = {
    "READONLY": "Check its permissions.",
    "CANTOPEN": "Check its permissions.",
    "BUSY": "Close the program that is writing to it.",
}


class Damage(sqlite3.DatabaseError):
    """Arena has found damage that SQLite does not notice, such as a changed value."""


class MissingRow(Damage):
    """A row was not found. The caller decides whether the row should exist."""


def checksum(*columns: object) -> int:
    """NULL columns are skipped, so a migration can add a column without rewriting every row."""
    parts = [
        b"x" + value if type(value) is bytes else str(value).encode() for value in columns if value is not None
    ]
    return crc32(b"\0".join(parts))


def is_access_error(error: Exception) -> bool:
    """Return whether the error comes from permissions, a lock or the disk, and not from the file's contents."""
    return bool(re.search("CANTOPEN|READONLY|BUSY|IOERR|FULL", getattr(error, "sqlite_errorname", "")))


def damage_error(path: Path, cause: object, suggests_repair: bool = True) -> InputError:
    repair = advice.arena_command("repair", path.parent.parent, path.parent.name)
    repair_advice = f"`{repair}` sets the damaged part aside. " if suggests_repair else ""
    return InputError(
        f"{path} is damaged, or is not an arena results file ({str(cause)[:120]}). {repair_advice}"
        "To lose nothing, restore it from a backup. `arena run --fresh` sets it aside and starts again."
    )


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Report an SQLite error as damage to that file, unless it is an access error."""
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if is_access_error(error):
            raise
        raise damage_error(path, error) from None


@contextmanager
def reporting_write_errors(path: Path) -> Iterator[None]:
    """Turn the SQLite errors that occur while that file is written into messages."""
    try:
        with reporting_damage(path):
            yield
    except sqlite3.DatabaseError as error:
        fix = WRITE_ERROR_ADVICE.get(error.sqlite_errorname.split("_")[1], "Is the disk full?")
        raise MachineError(f"{path} cannot be written: {error}. {fix}") from None


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def connect(path: Path, is_truncated: bool = False, shown_path: Path | None = None) -> sqlite3.Connection:
    """Open an existing results file. SQLite opens it read-only if it cannot be written."""
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, timeout=30, isolation_level=None)
    try:
        if is_truncated:  # With this, SQLite opens a file that has fewer pages than its header says.
            connection.execute("PRAGMA writable_schema = ON")
        version = version_of(connection)
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID or version < 1:
            raise Damage("it does not have arena's application id")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{shown_path or path} has format version {version}, and this arena reads up to {FORMAT_VERSION}. "
                "Upgrade cardbot-arena to open it. If no later arena wrote it, it is damaged."
            )
    except BaseException:
        connection.close()
        raise
    return connection


def connect_even_if_truncated(path: Path) -> sqlite3.Connection:
    try:
        return connect(path)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "") != "SQLITE_CORRUPT":
            raise
    return connect(path, is_truncated=True)


@contextmanager
def new_file(path: Path) -> Iterator[tuple[sqlite3.Connection, Path]]:
    """Open an empty database beside `path`, and yield it with its own path."""
    partial = path.with_suffix(".partial")
    for suffix in ("", "-journal", "-wal", "-shm"):
        partial.with_name(partial.name + suffix).unlink(missing_ok=True)
    with closing(sqlite3.connect(partial, isolation_level=None)) as connection:
        yield connection, partial
