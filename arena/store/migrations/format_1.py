"""Creates the tables of results format 1. Every new file starts from these too."""

SQL = """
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
"""
