"""Upgrades results format 2 to 3.

In format 3, every league has nights, every entrant has a bot name and a version, and nothing is read back from the
resolved tournament file. Games can also have their luck stored.

This module uses plain SQL and JSON, so that later changes to the store cannot affect it.
"""

import hashlib
import json
import sqlite3
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena import toml_input
from arena.errors import InputError
from arena.store.migrations.format_2 import VERSIONS_AND_NIGHTS
from arena.store.schema import Damage, checksum

# Some files of format 2 lack the tables for versions and nights.
SQL = (
    VERSIONS_AND_NIGHTS
    + """
ALTER TABLE reports ADD COLUMN restarts INTEGER;
ALTER TABLE entrants ADD COLUMN bot TEXT;
ALTER TABLE entrants ADD COLUMN version INTEGER;

-- The luck of a block's games, as store/outcomes.py packs it, and the version of the evaluation that measured it.
ALTER TABLE blocks ADD COLUMN evaluation TEXT;
ALTER TABLE blocks ADD COLUMN luck BLOB;
-- What stats/blend.py has learnt. The id is a JSON array: the game, the evaluation's version and the entrant.
CREATE TABLE style_mixes (id TEXT PRIMARY KEY, packed BLOB NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID;

-- A summary now holds more. The next night builds new ones from the games.
DELETE FROM summaries;
ALTER TABLE summaries ADD COLUMN rate_by TEXT;
"""
)
FIRST_NIGHT_START = "[0,0,0,0,0]"  # A `NightStart`: nothing was stored before it.
SETTINGS_KEYS = ("format", "players", "deals", "seed", "limits", "games", "format_keys", "confinement")
FORMAT_KEYS = ("rounds", "challengers", "hours", "max_games")
REPLACED_FACTS = ("disqualified", "excerpt")
HOUSE_CLASSES = (
    "arena_bots.uniform:Uniform",
    "arena_bots.greedy:Greedy",
    "arena_bots.tactician:Tactician",
    "arena_bots.ismcts:Ismcts",
    "arena_bots.champion:Champion",
)


def convert_data(sql: sqlite3.Connection, folder: Path) -> None:
    """Rewrite the rows that change. A damaged row is left as it is, so that readers still report it."""
    facts = {name: json.loads(value) for name, value in _intact_rows(sql, "facts", "name, value")}
    if "terms" not in facts:
        if sql.execute("SELECT 1 FROM facts").fetchone():
            raise Damage("the league's settings cannot be read")
        return  # The file is new.
    resolved: dict[str, Any] = {}
    with suppress(InputError):
        resolved = toml_input.read(folder / "tournament.toml")
    entries = _entries(resolved)
    is_season = facts["terms"]["format"] == "season"
    _put_fact(sql, "terms", _settings(facts["terms"], resolved) | {"is_season": is_season})
    _put_fact(sql, "entries", entries)
    keys = _convert_entrants(sql, entries, is_season)
    if not is_season:
        disqualified = facts.get("disqualified", [])
        playing = [key for key in keys if key not in disqualified]
        _put(sql, "nights", 1, "", FIRST_NIGHT_START, json.dumps(playing), json.dumps(disqualified))
    if "excerpt" in facts:
        bot, board, history, seeds = facts["excerpt"]  # A history is empty, or [mu by night, versions].
        _put(sql, "boards", board["night"] or 1, zlib.compress(json.dumps(board).encode()))
        _put_fact(sql, "feedback", [bot, [_ratings_by_night(sql, bot), history[1]] if history else [], seeds])
    sql.executemany("DELETE FROM facts WHERE name = ?", [(name,) for name in facts.keys() & REPLACED_FACTS])
    # One that remains is damaged. Every reader reads `feedback`, so under that name the damage is reported.
    sql.execute("UPDATE OR REPLACE facts SET name = 'feedback' WHERE name IN (?, ?)", REPLACED_FACTS)


def _intact_rows(sql: sqlite3.Connection, table: str, columns: str) -> list[list[Any]]:
    # Damage can make a text invalid UTF-8. Only that row should then fail, and not the whole query.
    sql.text_factory = lambda text: text.decode(errors="replace")
    rows = sql.execute(f"SELECT {columns}, checksum FROM {table}").fetchall()
    sql.text_factory = str
    return [values for *values, stored in rows if stored == checksum(*values)]


def _put(sql: sqlite3.Connection, table: str, *values: object) -> None:
    sql.execute(f"REPLACE INTO {table} VALUES ({'?, ' * len(values)}?)", (*values, checksum(*values)))


def _put_fact(sql: sqlite3.Connection, name: str, value: object) -> None:
    _put(sql, "facts", name, json.dumps(value, default=str))


def _ratings_by_night(sql: sqlite3.Connection, bot: str) -> list[tuple[int, float]]:
    """Format 2 stored the bot's mu for each night, where format 3 has its rating."""
    return [
        (night, row["rating"])
        for night, board in _intact_rows(sql, "boards", "id, board")
        for row in json.loads(zlib.decompress(board))["tables"]["overall"]
        if row["bot"] == bot
    ]


def _entries(resolved: dict[str, Any]) -> dict[str, Any]:
    """Return the `bots` of the resolved file by name. The organiser may have edited that file."""
    listed = resolved.get("bots")
    tables = [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []
    return {str(entry.get("name")): entry for entry in tables}


def _settings(stored: dict[str, Any], resolved: dict[str, Any]) -> dict[str, Any]:
    """Results format 1 kept keys such as `rounds` beside the other settings, or only in the resolved file."""
    if "format_keys" in stored:
        return stored
    format_keys = {key: resolved[key] for key in FORMAT_KEYS if key in resolved}
    format_keys |= {key: value for key, value in stored.items() if key not in SETTINGS_KEYS and value is not None}
    settings = {key: value for key, value in stored.items() if key in SETTINGS_KEYS}
    return settings | {"format_keys": format_keys, "confinement": resolved.get("confinement")}


def _convert_entrants(sql: sqlite3.Connection, entries: dict[str, Any], is_season: bool) -> list[str]:
    """Give each entrant its bot and version, and give each house bot the fingerprint "house" (version 1)."""
    keys = []
    columns = "id, bot, number, night, content, path, choices"
    versions = {(row[1], row[2]): row for row in _intact_rows(sql, "versions", columns)} if is_season else {}
    for number, key, games, stored_identity in _intact_rows(sql, "entrants", "id, name, games, identity"):
        bot, version = key, 1
        if is_season:
            bot, _, digits = key.rpartition("@")
            version = int(digits)
        identity, version_row = json.loads(stored_identity), versions.get((bot, version))
        is_submitted = "install" in entries.get(bot, {}) or (version_row and version_row[5])  # Column 5 is `path`.
        if identity.get("class") in HOUSE_CLASSES and not is_submitted:
            identity["code"] = "house"
            if version_row:
                _rehash_version(sql, version_row, identity)
        # An UPDATE does not use the index of names, so a file in which that is damaged can still be repaired.
        changed = (json.dumps(identity), bot, version)
        statement = "UPDATE entrants SET identity = ?, bot = ?, version = ?, checksum = ? WHERE id = ?"
        sql.execute(statement, (*changed, checksum(number, key, games, *changed), number))
        keys.append(key)
    return keys


def _rehash_version(sql: sqlite3.Connection, row: list[Any], identity: dict[str, Any]) -> None:
    """The content hash of an installed bot covers its identity, so the two must change together."""
    *first_columns, _, path, choices = row
    content = hashlib.sha256(json.dumps([identity, json.loads(choices)], sort_keys=True).encode()).hexdigest()[:16]
    _put(sql, "versions", *first_columns, content, path, choices)
