"""What the release of results format 2 stored is read and written back unchanged. No field's name appears here."""

import io
import json
import sqlite3
import zlib
from contextlib import closing
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest

from arena.league.stored import read_league
from arena.stats.summary import RatingSummary
from arena.store import schema, serializers
from arena.store.reader import reading
from arena.store.records import Fault
from arena.store.state import RunState
from arena.tools.tune.search import SavedSearch

SEASON, SWISS_FEEDBACK = "finished/season", "feedback/moody/swiss"


def rows(league, query):
    with closing(sqlite3.connect(league / "league.sqlite")) as database:
        return database.execute(query).fetchall()


def assert_extends(written, stored):
    """Format 3 may add keys to an object, and items to the end of an array."""
    if isinstance(stored, dict):
        for key in stored.keys() - {"has_first_ratings", "converged"}:  # Nothing uses these now.
            assert_extends(written[key], stored[key])
    elif isinstance(stored, list):
        assert len(written) >= len(stored)
        for new, old in zip(written, stored, strict=False):
            assert_extends(new, old)
    else:
        assert written == stored


def decoded(column):
    if isinstance(column, bytes) and column.startswith(b"x\x9c"):
        return json.loads(zlib.decompress(column))
    return json.loads(column) if isinstance(column, str) and column.startswith(("[", "{")) else column


@pytest.mark.parametrize("kind", ["game", "stage", "night", "report"])
def test_a_row_is_written_back_unchanged(unpacked, kind):
    stored = [row[:-1] for row in rows(unpacked(2) / SEASON, f"SELECT * FROM {kind}s")]
    assert stored
    for row in stored:
        value = getattr(serializers, f"{kind}_from_row")(row)
        written = getattr(serializers, f"{kind}_to_row")(*(row[:2] if kind == "report" else ()), value)
        assert len(written) == len(schema.COLUMNS[f"{kind}s"].split(","))
        assert_extends(list(map(decoded, written)), list(map(decoded, row)))


def test_a_version_is_read_by_position(unpacked):
    with reading(unpacked(2) / SEASON) as store:
        versions = store.versions()
    stored = rows(unpacked(2) / SEASON, "SELECT * FROM versions")
    assert [version.label for version in versions] == [f"{row[1]}@{row[2]}" for row in stored]
    assert [list(version) for version in versions] == [[*row[1:6], json.loads(row[6])] for row in stored]


@pytest.mark.parametrize("league", [SEASON, "finished/finals", "finished/ladder"])
def test_the_run_state_is_written_back_unchanged(unpacked, league):
    written = {}
    with reading(unpacked(2) / league) as store:
        copy = RunState(SimpleNamespace(write_fact=written.__setitem__))
        for name in RunState.__annotations__:
            setattr(copy, name, getattr(store.state, name))
    stored = {
        name: json.loads(value) for name, value in rows(unpacked(2) / league, "SELECT name, value FROM facts")
    }
    del stored["disqualified"]  # Format 3 keeps this with each night.
    assert len(stored) > 6
    assert_extends(json.loads(json.dumps(written)), stored)


@pytest.mark.parametrize(
    ("league", "query"),
    [
        (SEASON, "SELECT board FROM boards ORDER BY id DESC"),
        (SWISS_FEEDBACK, "SELECT value FROM facts WHERE name = 'excerpt'"),
    ],
)
def test_a_leaderboard_is_written_back_unchanged(unpacked, league, query):
    stored = decoded(rows(unpacked(2) / league, query)[0][0])
    with read_league(unpacked(2) / league) as opened:
        written = json.loads(json.dumps(opened.leaderboard().to_stored()))
    assert_extends(written, stored[1] if isinstance(stored, list) else stored)


def test_a_summary_has_its_stored_names():
    names = {"cells", "stiffness", "pulls", "precisions", "records", "noise"}
    assert set(np.load(io.BytesIO(RatingSummary.empty().packed()))) == names


def test_a_saved_search_is_written_back_unchanged(unpacked):
    (path,) = unpacked(2).glob("finished/tune-*.json")
    stored = json.loads(path.read_text())
    assert stored["confirmation"]
    assert json.loads(msgspec.json.encode(msgspec.convert(stored, SavedSearch))) == stored


def test_the_evidence_of_a_timeout_keeps_its_stored_form():
    stored = [1, "timeout", "used more than 1 s", "", 7, [1.0, 1.04, [0.2, 0.3]], ""]
    fault = msgspec.convert(stored, Fault)
    assert "used 1.04 s of 1 s" in fault.description and json.loads(json.dumps(fault)) == stored
