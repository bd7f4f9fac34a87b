"""The results file's format, and opening it safely."""

import sqlite3
from pathlib import Path

from arena.errors import InputError

APPLICATION_ID = 0x43424152

# To change the format: append the SQL that turns the last version into the next, and keep a file of the
# last version under tests/results/formats/. A file's version is how many of these it has been through.
MIGRATIONS = [
    """
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE entrants (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, games TEXT NOT NULL, identity TEXT NOT NULL
    );
    CREATE TABLE stages (
        id INTEGER PRIMARY KEY, round INTEGER NOT NULL, first_game INTEGER NOT NULL, games INTEGER NOT NULL,
        first_deal INTEGER NOT NULL, last_deal INTEGER NOT NULL, block_size INTEGER NOT NULL,
        meetings TEXT NOT NULL, tables TEXT NOT NULL
    );
    CREATE TABLE games (
        id INTEGER PRIMARY KEY, game TEXT NOT NULL, round INTEGER NOT NULL, deal INTEGER NOT NULL,
        seats TEXT NOT NULL, ranks TEXT NOT NULL, ending TEXT NOT NULL, seed BLOB NOT NULL,
        moves BLOB NOT NULL, figures TEXT NOT NULL, faults TEXT NOT NULL
    );
    -- The outcomes again, packed so that a million games load at once. For each game and seat there are
    -- three little-endian 16-bit numbers: the entrant, the rank and the kind of fault (0 for none).
    CREATE TABLE blocks (
        id INTEGER PRIMARY KEY, stage INTEGER NOT NULL, round INTEGER NOT NULL, game TEXT NOT NULL,
        first_game INTEGER NOT NULL, stride INTEGER NOT NULL, games INTEGER NOT NULL, outcomes BLOB NOT NULL
    );
    CREATE TABLE reports (
        entrant INTEGER NOT NULL, game TEXT NOT NULL, decisions INTEGER NOT NULL, seconds REAL NOT NULL,
        slowest REAL NOT NULL, start_seconds REAL NOT NULL, peak_mb REAL NOT NULL, log TEXT NOT NULL,
        PRIMARY KEY (entrant, game)
    );
    """,
]
FORMAT_VERSION = len(MIGRATIONS)


def damaged(path: Path, cause: object) -> InputError:
    return InputError(
        f"{path} is damaged or is no arena results file ({cause}). Restore it from a backup, "
        "or set it aside and start again with `arena run FILE --fresh`."
    )


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, timeout=30, isolation_level=None)
    try:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise damaged(path, "it lacks arena's mark")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {version}, and this arena reads up to {FORMAT_VERSION}. "
                "Upgrade cardbot-arena to open it."
            )
        migrate(connection, version)
    except BaseException:
        connection.close()
        raise
    return connection


def migrate(connection: sqlite3.Connection, version: int) -> None:
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};"
        connection.executescript(f"BEGIN; {script} {marks} COMMIT;")
