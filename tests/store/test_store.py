import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena.store.reader import reading
from arena.store.replay import positions
from tests.release.test_release import count_the_byes, without_ratings

FORMATS = Path(__file__).with_name("formats")


@pytest.mark.parametrize("version", sorted(path.stem for path in FORMATS.glob("*.sql")))
def test_every_released_format_opens_whole(organiser, version):
    folder = organiser.folder / "results/league"
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / "league.sqlite")) as connection:
        connection.executescript((FORMATS / f"{version}.sql").read_text())
    stored = json.loads((FORMATS / f"{version}.json").read_text())
    count_the_byes([row for row in stored if "buchholz" in row], [game for game in stored if "moves" in game])
    found = organiser.export() + without_ratings(organiser.json("leaderboard"))
    expected = [game for game in stored if "moves" in game] + without_ratings(row for row in stored if "mu" in row)
    for now, then in zip(found, expected, strict=True):
        assert {key: now[key] for key in then} == {
            k: pytest.approx(v) if isinstance(v, float) else v for k, v in then.items()
        }
    with reading(folder) as store:
        assert all(
            list(positions(store, game))[-1].ranks == game.ranks for game in store.games() if not game.faults
        )


def newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 999")


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (newer, "Upgrade cardbot-arena"),
        (lambda path: path.write_text("not a database, at all" * 99), "is damaged"),
        (lambda path: path.write_bytes(b""), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:40_960].ljust(path.stat().st_size, b"\0")), "is damaged"),
        (Path.unlink, "is missing"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(organiser, played, harm, words):
    shutil.copytree(played.folder, organiser.folder, dirs_exist_ok=True)
    path = organiser.folder / "results/league/league.sqlite"
    harm(path)
    before = path.exists() and path.read_bytes()
    for command in (["export", "league"], ["run", "league.toml"]):
        error = organiser.arena(*command, status=2).stderr
        assert ("results/league/league.sqlite" in error, words in error) == (True, True)
    assert (path.exists() and path.read_bytes()) == before
    organiser.arena("leagues")


def test_a_missing_league_gets_advice(organiser, played):
    assert "arena run" in organiser.arena("leaderboard", status=2).stderr
    assert 'Did you mean "league"?' in played.arena("leaderboard", "leage", status=2).stderr


def test_the_view_at_a_stored_decision_offers_the_stored_move(played):
    game, results = played.export()[4], played.folder / "results"
    for decision in (0, game["decisions"] - 1):
        view = arena.stored_view("league", game["id"], decision, results=results)
        assert game["moves"][decision] in map(str, view.legal_moves)
    with pytest.raises(ValueError, match="no decision"):
        arena.stored_view("league", game["id"], game["decisions"], results=results)
