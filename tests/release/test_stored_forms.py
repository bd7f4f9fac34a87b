"""Each serializer writes exactly what the release of results format 2 stored. No field's name appears here."""

import io
import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from arena.reports import serializers as boards
from arena.reports.career import Career
from arena.stats.summary import Summary
from arena.store import serializers
from arena.tools.tune.search import Saved

SEASON, FEEDBACK, SWISS = "finished/season", "feedback/heron/season", "feedback/moody/swiss"


def unzipped(blob):
    return json.loads(zlib.decompress(blob))


def named_value(name):
    return f"SELECT value FROM facts WHERE name = '{name}'"


def board_again(stored):
    written = boards.dump_board(boards.load_board(stored, Path(), list(stored["tables"])))
    assert written.pop("restarts") == written.pop("slow") == {}  # Format 3 added them.
    return written | {"has_first_ratings": False}


def report_again(stored):
    *written, restarts = serializers.dump_report(serializers.load_report(stored))
    assert restarts == 0  # Format 3 added it.
    return written


def receipt_again(stored):
    *written, machine_failed = serializers.dump_receipt(serializers.load_receipt(stored))
    assert machine_failed is False  # Format 3 added it.
    return written


def through(name):
    return lambda stored: getattr(serializers, f"dump_{name}")(getattr(serializers, f"load_{name}")(stored))


# For each form: a league, a query, the stored values in one of its rows, and how to read and write one.
FORMS = {
    "settings": (SEASON, named_value("terms"), lambda row: [json.loads(row[0])], through("settings")),
    "receipt": (SEASON, named_value("receipts"), lambda row: json.loads(row[0]), receipt_again),
    "table": (SEASON, "SELECT tables FROM stages", lambda row: json.loads(row[0]), through("table")),
    "fault": (SEASON, "SELECT faults FROM games", lambda row: json.loads(row[0]), through("fault")),
    "note": (SEASON, "SELECT notes FROM games WHERE notes != x''", lambda row: unzipped(row[0]), through("note")),
    "report": (SEASON, "SELECT * FROM reports", lambda row: [list(row[2:-1])], report_again),
    "version": (
        SEASON,
        "SELECT * FROM versions",
        lambda row: [[*row[1:6], json.loads(row[6])]],
        through("version"),
    ),
    "night": (
        SEASON,
        "SELECT * FROM nights",
        lambda row: [[*row[:2], *map(json.loads, row[2:5])]],
        through("night"),
    ),
    "a night's leaderboard": (SEASON, "SELECT board FROM boards", lambda row: [unzipped(row[0])], board_again),
    "a Swiss leaderboard": (SWISS, named_value("excerpt"), lambda row: json.loads(row[0])[1:2], board_again),
    "excerpt": (FEEDBACK, named_value("excerpt"), lambda row: [json.loads(row[0])], through("excerpt")),
    "career": (
        FEEDBACK,
        named_value("excerpt"),
        lambda row: json.loads(row[0])[2:3],
        lambda stored: Career.load(stored).dump(),
    ),
}


def rows(league, query):
    with closing(sqlite3.connect(league / "league.sqlite")) as database:
        return database.execute(query).fetchall()


@pytest.mark.parametrize("form", FORMS)
def test_a_stored_value_is_written_back_unchanged(unpacked, form):
    league, query, values_in, again = FORMS[form]
    stored = [value for row in rows(unpacked(2) / league, query) for value in values_in(row)]
    assert stored
    assert json.loads(json.dumps(list(map(again, stored)))) == stored


def test_a_summary_of_earlier_nights_is_written_back_unchanged(unpacked):
    def arrays(packed):
        return {name: array.tolist() for name, array in np.load(io.BytesIO(packed)).items()}

    ((packed,),) = rows(unpacked(2) / SEASON, "SELECT packed FROM summaries WHERE scope = 'overall'")
    assert arrays(Summary.unpacked(packed).packed()) == arrays(packed)


def test_a_saved_search_is_written_back_unchanged(unpacked):
    (path,) = unpacked(2).glob("finished/tune-*.json")
    stored = json.loads(path.read_text())
    assert stored["confirmation"]
    assert Saved.load(stored).dump() == stored


def test_the_evidence_of_a_timeout_keeps_its_stored_form():
    stored = [1, "timeout", "used more than 1 s", "", 7, [1.0, 1.04, [0.2, 0.3]], ""]
    fault = serializers.load_fault(stored)
    assert "used 1.04 s of 1 s" in fault.description and serializers.dump_fault(fault) == stored
