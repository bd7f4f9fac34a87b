"""Upgrades a results file to the current format. No other code knows what an older format looked like.

To change a released format, add a step here, raise `schema.FORMAT_VERSION`, and pin the release with
scripts/pin_release.py. A run upgrades the file itself. A reader upgrades a temporary copy.
"""

import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path

from arena.errors import ArenaError, InputError, MachineError
from arena.store import folders, schema
from arena.store.migrations import format_1, format_2, format_3

STEPS = [(format_1.SQL, None), (format_2.SQL, None), (format_3.SQL, format_3.convert_data)]
"""For each format: the SQL that produces it, and a function for any changes that SQL cannot make."""
_COPYING = threading.Lock()


def migrate(connection: sqlite3.Connection, folder: Path) -> None:
    """Upgrade the database of the league in `folder`. Each step is one transaction."""
    version = schema.version_of(connection)
    connection.create_function("checksum", -1, schema.checksum)
    connection.create_function("is_readable_game", -1, format_2.is_readable_game)
    for number, (script, convert_data) in enumerate(STEPS[version:], version + 1):
        connection.executescript(f"BEGIN; {script}")
        with connection:
            if convert_data:
                convert_data(connection, folder)
            connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {number}")


def has_checksums(connection: sqlite3.Connection) -> bool:
    return schema.version_of(connection) > 1


@contextmanager
def in_current_format(connection: sqlite3.Connection, folder: Path) -> Iterator[sqlite3.Connection]:
    """Yield the connection itself, or one to an upgraded copy if its format is older."""
    if schema.version_of(connection) == schema.FORMAT_VERSION:
        _require_final_layout(connection, folder)
        yield connection
        return
    is_checked = has_checksums(connection)
    try:
        with closing(schema.connect(_upgraded_copy(connection, folder))) as copy:
            yield copy
    except (ArenaError, OSError, sqlite3.DatabaseError):
        raise
    except Exception as error:
        if is_checked:
            raise
        # Without checksums, damage shows up as whichever error the wrong value causes.
        raise schema.Damage(error) from None


def _require_final_layout(connection: sqlite3.Connection, folder: Path) -> None:
    """A format can change until it is released, and there is no migration between its drafts."""
    columns = {row[1] for row in connection.execute("PRAGMA table_info(blocks)")}
    if columns and "luck" not in columns:
        raise InputError(f"{folder} was stored by an unreleased arena. Read it with that one, or run with --fresh.")


def _upgraded_copy(connection: sqlite3.Connection, folder: Path) -> Path:
    path = folder.absolute() / folders.DATABASE
    # An older arena may still be running the league. Its latest games are then in the write-ahead log.
    files = filter(Path.exists, [path, path.with_name(f"{path.name}-wal")])
    stamps = (path, *((stat.st_mtime_ns, stat.st_size) for stat in map(Path.stat, files) if stat.st_size))
    with _COPYING:
        copy = Path(_temporary_folder(stamps).name, folders.DATABASE)
        if not copy.exists():
            with _reporting_no_room(folder), schema.new_file(copy) as (new, partial):
                connection.backup(new)
                new.execute("PRAGMA journal_mode = DELETE")
                migrate(new, folder)
            partial.replace(copy)
    return copy


@contextmanager
def _reporting_no_room(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR_WRITE")):
            raise
        raise MachineError(
            f"{folder} has an older format, so it is read from a copy, which does not fit in "
            f"{tempfile.gettempdir()}. Set TMPDIR to a folder with more room."
        ) from None


def delete_copies() -> None:
    with _COPYING:
        _temporary_folder.cache_clear()


@lru_cache(maxsize=4)
def _temporary_folder(stamps: object) -> tempfile.TemporaryDirectory[str]:
    """Return the same folder while a league's files stay the same, since `arena browse` reads them many times."""
    return tempfile.TemporaryDirectory(prefix="arena-")
