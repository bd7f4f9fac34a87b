"""Damage costs at most the games that it has hit."""

import shutil
import sqlite3
from contextlib import closing, suppress

import pytest

from arena.errors import InputError
from arena.store.reader import reading
from arena.store.repair import repair
from tests.organiser import BRIEF, Organiser
from tests.season import Season, source
from tests.store.test_damage import flipped

pytestmark = pytest.mark.xdist_group("repair")


@pytest.fixture(scope="module")
def three_nights(tmp_path_factory):
    season = Season(Organiser(tmp_path_factory.mktemp("term"), real_processes=False), bots=["random", "greedy"])
    season.submit({"heron.py": source()})
    for _ in range(3):
        season.night()
    return season


@pytest.fixture
def season(three_nights, organiser):
    shutil.copytree(three_nights.organiser.folder, organiser.folder, dirs_exist_ok=True)
    return Season(organiser, bots=["random", "greedy"])


def harm(organiser, league, statement):
    with closing(sqlite3.connect(organiser.folder / "results" / league / "league.sqlite")) as database, database:
        assert database.execute(statement).rowcount


def test_damaged_summaries_and_leaderboards_are_rebuilt_from_the_games(season, three_nights):
    harm(season.organiser, "term", "UPDATE boards SET checksum = 0")
    harm(season.organiser, "term", "UPDATE summaries SET checksum = 0")
    for night in (1, 2, 3):
        true = three_nights.overall("--night", night)
        assert season.overall("--night", night) == [pytest.approx(row) for row in true]
    season.organiser.arena("feedback", "term")
    assert "Night 4 of term went well" in season.night()
    assert "No game was lost" in season.organiser.arena("repair", "term").stdout
    assert "is not damaged" in season.organiser.arena("repair", "term").stdout


@pytest.mark.parametrize(
    ("statement", "loses_games"),
    [
        ("UPDATE games SET ranks = '[9,9]' WHERE id = 3", True),
        ("UPDATE games SET ranks = '[9,9]' WHERE id = (SELECT max(id) FROM games)", True),
        ("UPDATE stages SET round = 99 WHERE id = 1", True),
        ("UPDATE blocks SET games = 99 WHERE id = 2", False),
        ("UPDATE reports SET decisions = 1", False),
        ("UPDATE facts SET checksum = 0 WHERE name IN ('played', 'receipts')", False),
    ],
)
def test_a_repaired_season_says_what_it_lost_and_plays_on(season, three_nights, statement, loses_games):
    before = three_nights.games()
    harm(season.organiser, "term", statement)
    said = season.organiser.arena("repair", "term").stdout
    after = season.games()
    lost = [game for game in before if game not in after]
    assert len(after) == len(before) - len(lost) and bool(lost) == loses_games
    assert (f"Lost: {len(lost)} games." if lost else "No game was lost") in said
    assert (season.organiser.folder / "results/term/damaged-1.sqlite").exists()
    assert "Night 4 of term went well" in season.night()
    played = sum(row["games"] for row in season.overall())
    assert played == 2 * len(season.games())


def test_feedback_names_the_leagues_file_and_cannot_itself_be_repaired(season):
    season.organiser.arena("feedback", "term")
    assert "Ask the organiser" in season.organiser.arena("repair", "--results", "feedback/heron", status=2).stderr
    harm(season.organiser, "term", "UPDATE games SET ranks = '[9,9]' WHERE id = 3")
    said = season.organiser.arena("feedback", "term", status=1).stderr
    assert "results/term/league.sqlite is damaged" in said and "`arena repair term`" in said


@pytest.mark.parametrize("form", ["round-robin", "swiss", "knockout"])
def test_a_repaired_league_plays_its_lost_games_again(organiser, form):
    keys = {"format": form, "options": BRIEF, "bots": ["random", "greedy", {"name": "twin", "bot": "random"}]}
    games = organiser.play(**keys)
    harm(organiser, "league", "UPDATE games SET ranks = '[9,9]' WHERE id = 2")
    assert "Run the league again" in organiser.arena("repair").stdout
    assert len(organiser.export()) < len(games)
    assert organiser.play(**keys) == games


def test_after_any_flipped_bit_a_repair_gives_true_games_or_a_message(season):
    folder, repaired = season.organiser.folder / "results/term", 0
    with reading(folder) as store:
        truth = list(store.games())
    for place in flipped(folder, 30):
        found = None
        with suppress(InputError):
            found = repair(folder)
        if found:
            with reading(folder) as store:
                store.verify()
                games = list(store.games())
            assert all(game in truth for game in games) and len(games) == len(truth) - found.lost_games, place
            repaired += bool(found.damaged_file)
    assert repaired > 20


def test_a_repair_that_would_lose_most_games_needs_a_flag(season):
    harm(season.organiser, "term", "UPDATE games SET checksum = 0")
    assert "--accept-loss" in season.organiser.arena("repair", status=2).stderr
    season.organiser.arena("repair", "--accept-loss")
    assert "went well" in season.night()
