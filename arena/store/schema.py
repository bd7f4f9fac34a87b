"""The results file's format, and opening it safely."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zlib import crc32

from arena import advice
from arena.errors import InputError

APPLICATION_ID = 0x43424152
METADATA = "facts"
"""The table of named values."""
SETTINGS = "terms"
"""The name under which it has the league's settings."""

# These are empty unless the league has `submissions`, or nights.
VERSIONS_AND_NIGHTS = """
    CREATE TABLE IF NOT EXISTS versions (
        id INTEGER PRIMARY KEY, bot TEXT NOT NULL, number INTEGER NOT NULL, night INTEGER NOT NULL,
        content TEXT NOT NULL, path TEXT NOT NULL, choices TEXT NOT NULL, checksum INTEGER
    );
    CREATE TABLE IF NOT EXISTS nights (
        id INTEGER PRIMARY KEY, began TEXT NOT NULL, start TEXT NOT NULL, playing TEXT NOT NULL,
        disqualified TEXT NOT NULL, checksum INTEGER
    );
    -- Each night's leaderboard as it stood at the end: JSON, compressed with zlib.
    CREATE TABLE IF NOT EXISTS boards (id INTEGER PRIMARY KEY, board BLOB NOT NULL, checksum INTEGER);
    -- For each game, and overall: the nights before the latest, as stats/summary.py packs them.
    CREATE TABLE IF NOT EXISTS summaries (
        scope TEXT PRIMARY KEY, nights INTEGER NOT NULL, leaves_out TEXT NOT NULL, packed BLOB NOT NULL,
        checksum INTEGER
    );
"""

# To change a released format: append the SQL that turns it into the next, and pin the release with
# scripts/pin_release.py. A file's version is how many of these it has been through. Only a run migrates a
# file; a reader takes it as it is.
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
    """
    ALTER TABLE reports ADD COLUMN waited REAL NOT NULL DEFAULT 0.0;
    ALTER TABLE reports ADD COLUMN total_seconds REAL NOT NULL DEFAULT 0.0;
    ALTER TABLE reports ADD COLUMN total_waited REAL NOT NULL DEFAULT 0.0;
    ALTER TABLE reports ADD COLUMN finishes INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE reports ADD COLUMN hangs INTEGER NOT NULL DEFAULT 0;
    UPDATE reports SET total_seconds = seconds;
    -- JSON, compressed with zlib; empty where there are none.
    ALTER TABLE games ADD COLUMN notes BLOB NOT NULL DEFAULT x'';
    -- The games' figures again, packed as figures.py says; empty in a block that format 1 stored.
    ALTER TABLE blocks ADD COLUMN figures BLOB NOT NULL DEFAULT x'';

    -- Every row ends with a checksum of its other columns, since SQLite notices no change inside a value.
    ALTER TABLE facts ADD COLUMN checksum INTEGER;
    ALTER TABLE entrants ADD COLUMN checksum INTEGER;
    ALTER TABLE stages ADD COLUMN checksum INTEGER;
    ALTER TABLE games ADD COLUMN checksum INTEGER;
    ALTER TABLE blocks ADD COLUMN checksum INTEGER;
    ALTER TABLE reports ADD COLUMN checksum INTEGER;
    UPDATE facts SET checksum = checksum(name, value);
    UPDATE entrants SET checksum = checksum(id, name, games, identity);
    UPDATE stages SET checksum = checksum(
        id, round, first_game, games, first_deal, last_deal, block_size, meetings, tables
    );
    UPDATE games SET checksum = checksum(
        id, game, round, deal, seats, ranks, ending, seed, moves, figures, faults, notes
    );
    UPDATE blocks SET checksum = checksum(id, stage, round, game, first_game, stride, games, outcomes, figures);
    UPDATE reports SET checksum = checksum(
        entrant, game, decisions, seconds, slowest, start_seconds, peak_mb, log,
        waited, total_seconds, total_waited, finishes, hangs
    );
    """
    + VERSIONS_AND_NIGHTS,
    VERSIONS_AND_NIGHTS  # A file of format 2 may lack them.
    + """
    -- A new column must come before the checksum. A row that was damaged keeps its wrong checksum.
    ALTER TABLE reports RENAME COLUMN checksum TO restarts;
    ALTER TABLE reports ADD COLUMN checksum INTEGER;
    UPDATE reports SET restarts = 0, checksum = CASE
        WHEN restarts = checksum(
            entrant, game, decisions, seconds, slowest, start_seconds, peak_mb, log,
            waited, total_seconds, total_waited, finishes, hangs
        ) THEN checksum(
            entrant, game, decisions, seconds, slowest, start_seconds, peak_mb, log,
            waited, total_seconds, total_waited, finishes, hangs, 0
        ) ELSE restarts END;
    """,
]
FORMAT_VERSION = len(MIGRATIONS)
FIRST_WITH_CHECKSUMS = 2


class Damage(sqlite3.DatabaseError):
    """What SQLite would have passed over."""


class Missing(Damage):
    """A row is not there, which is damage only if it should be."""


def checksum(*columns: object) -> int:
    return crc32(b"\0".join([b"x" + value if type(value) is bytes else str(value).encode() for value in columns]))


def is_obstacle(error: Exception) -> bool:
    """Whether the cause lies in the folder or the machine, and not in the file's contents."""
    return bool(re.search("CANTOPEN|READONLY|BUSY|IOERR|FULL", getattr(error, "sqlite_errorname", "")))


def damaged(path: Path, cause: object, offers_a_repair: bool = True) -> InputError:
    repair = advice.command("repair", path.parent.parent, path.parent.name)
    return InputError(
        f"{path} is damaged or is no arena results file ({str(cause)[:120]}). "
        + f"`{repair}` sets the damaged part aside. " * offers_a_repair
        + "To lose nothing, restore it from a backup. `arena run --fresh` sets it aside and starts again."
    )


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Report an SQLite error as damage to that file, unless its cause lies in the folder or the machine."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if is_obstacle(error):
            raise
        raise damaged(path, error) from None


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def connect(path: Path, cut_short: bool = False, known_as: Path | None = None) -> sqlite3.Connection:
    """SQLite falls back on reading where the file cannot be written."""
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, timeout=30, isolation_level=None)
    try:
        if cut_short:  # With this, SQLite opens a file that has fewer pages than its header says.
            connection.execute("PRAGMA writable_schema = ON")
        version = version_of(connection)
        if cut_short and version < FIRST_WITH_CHECKSUMS:
            raise Damage("it is cut short")
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID or version < 1:
            raise Damage("it lacks arena's mark")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{known_as or path} has format version {version}, and this arena reads up to {FORMAT_VERSION}. "
                "Upgrade cardbot-arena to open it. If no later arena wrote it, it is damaged."
            )
    except BaseException:
        connection.close()
        raise
    return connection


def connect_even_if_cut_short(path: Path) -> sqlite3.Connection:
    try:
        return connect(path)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "") != "SQLITE_CORRUPT":
            raise
    return connect(path, cut_short=True)


def migrate(connection: sqlite3.Connection) -> None:
    version = version_of(connection)
    connection.create_function("checksum", -1, checksum, deterministic=True)
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};"
        connection.executescript(f"BEGIN; {script} {marks} COMMIT;")
