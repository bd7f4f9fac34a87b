"""Upgrades results format 1 to 2, which added checksums, notes, versions and nights."""

import json
import struct

from arena.plugins.games import GAMES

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
SQL = (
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
) WHERE is_readable_game(game, moves, seats, ranks, figures, faults);
UPDATE blocks SET checksum = checksum(id, stage, round, game, first_game, stride, games, outcomes, figures);
UPDATE reports SET checksum = checksum(
    entrant, game, decisions, seconds, slowest, start_seconds, peak_mb, log,
    waited, total_seconds, total_waited, finishes, hangs
);
"""
    + VERSIONS_AND_NIGHTS
)


def is_readable_game(game: str, moves: bytes, *json_columns: str) -> bool:
    """Return False for a game that is visibly damaged. Such a game gets no checksum, so readers will report it."""
    try:
        for column in json_columns:
            json.loads(column)
        codes = {code for (code,) in struct.iter_unpack("<H", moves)}
    except (ValueError, TypeError, struct.error):
        return False
    rules = GAMES.get_if_installed(game)
    return not rules or codes <= rules.catalogue.texts.keys()
