"""Leagues with `rate_by = "adjusted"`, and `leaderboard --luck`."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from arena.store import folders
from arena.wording import percent
from tests.manual import blocks
from tests.organiser import ROOT, Organiser
from tests.runs import kill_and_resume
from tests.season import Season, source

pytestmark = pytest.mark.xdist_group("adjusted")

KEYS = {"bots": ["random", "greedy", "tactician"], "games": "four-armies", "deals": 3}
KEYS["options"] = {"four-armies": {"max_rounds": 6}}
ADJUSTED = "Ratings are adjusted for luck."
(PIG,) = blocks(ROOT / "docs/extending/games.md", "python")
TWINS = ["random", {"name": "twin", "bot": "random"}]


def query(organiser, statement, league="league"):
    with closing(sqlite3.connect(organiser.folder / "results" / league / "league.sqlite")) as database, database:
        return database.execute(statement).fetchall()


def evaluations(organiser, league="league"):
    return [version for (version,) in query(organiser, "SELECT evaluation FROM blocks ORDER BY id", league)]


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """The same games, in a plain league and in an adjusted one."""
    organiser = Organiser(tmp_path_factory.mktemp("both"), real_processes=False)
    assert organiser.play("plain", **KEYS) == organiser.play("adjusted", rate_by="adjusted", **KEYS)
    organiser.table = organiser.json("leaderboard", "adjusted")
    return organiser


@pytest.fixture
def plain(both, organiser):
    shutil.copytree(both.folder / "results/plain", organiser.folder / "results/league")
    return organiser


def test_an_adjusted_table_says_so_and_has_the_real_wins(both):
    def by_bot(rows, *columns):
        return {row["bot"]: [row[column] for column in columns] for row in rows}

    as_played = both.json("leaderboard", "plain")
    assert by_bot(both.table, "wins", "draws", "losses") == by_bot(as_played, "wins", "draws", "losses")
    assert by_bot(both.table, "mu") != by_bot(as_played, "mu") and list(both.table[0]) == list(as_played[0])
    assert ADJUSTED in both.arena("leaderboard", "adjusted").stdout
    assert ADJUSTED not in both.arena("leaderboard", "plain").stdout and set(evaluations(both, "plain")) == {None}


def test_a_bots_page_and_the_site_say_that_luck_is_taken_out(both):
    page = " ".join(both.arena("show", "greedy", "adjusted").stdout.split())
    assert "Ratings are adjusted for luck" in page and "To take the luck out" not in page
    both.arena("publish", "adjusted", "--out", "public")
    assert any(
        "With the luck taken out" in file.read_text() for file in both.folder.glob("public/crosstable*.html")
    )


def test_luck_is_saved_only_in_the_league_that_is_shown_and_only_if_the_arguments_are_right(both, plain):
    shutil.copytree(plain.folder / "results/league", plain.folder / "results/earlier")
    assert plain.arena("leaderboard", "league", "--luck", "--game", "nope", status=2)
    assert set(evaluations(plain)) == {None}
    plain.arena("leaderboard", "league", "--luck", "--since", "earlier")
    assert None not in evaluations(plain) and set(evaluations(plain, "earlier")) == {None}


def test_a_score_that_rounds_to_zero_has_no_minus_sign():
    assert percent(-0.0001, -0.0002, 0.05) == "0.0% (0.0–5.0)"


def test_luck_is_filled_in_once_and_the_league_keeps_its_own_ratings(both, plain):
    before = plain.json("leaderboard")
    assert plain.json("leaderboard", "--luck") == both.table
    assert evaluations(plain) == evaluations(both, "adjusted") and plain.json("leaderboard") == before
    plain.customise("from arena.engine import luck_analysis; luck_analysis.measure_pair_luck = None")
    assert plain.json("leaderboard", "--luck") == both.table


def test_luck_can_be_filled_in_while_a_run_holds_the_league(both, plain):
    with folders.locked(plain.folder / "results/league"):
        assert plain.json("leaderboard", "--luck") == both.table
    assert None not in evaluations(plain)


def test_a_league_that_cannot_be_written_is_adjusted_in_memory(both, plain):
    plain.customise("""
        from arena.store.writer import StoreWriter
        add_luck = StoreWriter.add_luck
        StoreWriter.add_luck = lambda own, *more: (own._sql.execute("PRAGMA query_only=1"), add_luck(own, *more))
    """)
    assert "without being saved" in plain.arena("leaderboard", "--luck").stderr
    assert plain.json("leaderboard", "--luck") == both.table and set(evaluations(plain)) == {None}


def test_a_league_can_change_to_adjusted_ratings_and_back(both, plain):
    before = plain.json("leaderboard")
    plain.play(rate_by="adjusted", **KEYS)
    assert "Measuring the luck of 18 earlier games" in plain.ran.stderr and plain.json("leaderboard") == both.table
    plain.play(**KEYS)
    assert plain.json("leaderboard") == before


def test_a_repair_keeps_the_luck(both, plain):
    plain.play(rate_by="adjusted", **KEYS)
    query(plain, "UPDATE reports SET checksum = 0")
    plain.arena("repair", "league")
    assert plain.json("leaderboard") == both.table


def test_kills_resume_to_the_same_export_and_table(organiser):
    keys = KEYS | {"format": "ladder", "rate_by": "adjusted", "deals": 1, "max_games": 16}
    assert kill_and_resume(organiser.league(**keys), kills=2, seed=0, start=organiser.start) >= 1
    (organiser.folder / "finished-league-0").rename(organiser.folder / "results/whole")
    assert organiser.json("leaderboard", "league") == organiser.json("leaderboard", "whole")


def test_a_swiss_league_is_placed_by_the_games_won_and_finals_inherit_the_ratings(organiser):
    def points(name):
        return {row["bot"]: (row["points"], row["place"]) for row in organiser.json("leaderboard", name)}

    keys = KEYS | {"format": "swiss", "deals": 1, "players": 3, "rounds": 1}
    organiser.play("plain", **keys)
    organiser.play("adjusted", rate_by="adjusted", **keys)
    assert points("plain") == points("adjusted")
    organiser.play("finals", format="knockout", seeding="adjusted", players=2, deals=1)
    assert ADJUSTED in organiser.ran.stdout


def test_a_game_without_an_evaluation_counts_as_played_until_its_plugin_has_one(organiser):
    keys = {"games": ["pig", "four-armies"], "bots": TWINS, "rate_by": "adjusted", "options": KEYS["options"]}
    organiser.hooks("arena.games", "pig", PIG.replace("def evaluate", "def unused"))
    organiser.play(**keys)
    assert "Pig has no evaluation" in " ".join(organiser.ran.stdout.split())
    assert [version is None for version in evaluations(organiser)] == [False, True]

    plugin = organiser.folder / "site/cardbot_pig.py"
    plugin.write_text(PIG)
    organiser.play(**keys)
    first_luck = query(organiser, "SELECT luck FROM blocks WHERE id = 2")
    assert "no evaluation" not in " ".join(organiser.ran.stdout.split())

    plugin.write_text(PIG.replace("1.12 **", "1.3 **").replace('id = "pig"', 'id, evaluation_version = "pig", 2'))
    organiser.play(deals=3, **keys)
    assert evaluations(organiser)[1::2] == ["1", "2"]
    assert query(organiser, "SELECT luck FROM blocks WHERE id = 2") == first_luck


def test_a_season_that_changes_to_adjusted_ratings_uses_the_luck_of_its_earlier_nights(organiser):
    season = Season(organiser, bots=["random", "greedy"], max_games=6, options=KEYS["options"])
    season.submit({"heron.py": source()})
    for _ in range(2):
        season.night()
    second_night = season.overall("--luck")
    assert second_night != season.overall() and season.overall("--luck", "--night", 1) != season.overall(
        "--night", 1
    )

    season.change(rate_by="adjusted")
    season.night()
    assert "From night 3, ratings are adjusted" in organiser.arena("show", "heron").stdout
    summed_up = season.overall()
    query(organiser, "DELETE FROM summaries", "term")
    query(organiser, "DELETE FROM boards WHERE id = 3", "term")
    assert season.overall() == summed_up and season.overall("--luck", "--night", 2) == second_night

    organiser.arena("feedback")
    assert organiser.json("leaderboard", "term", "--game", "overall", "--results", "feedback/heron") == summed_up
    assert "luck taken out" in organiser.arena("show", "heron", "--results", "feedback/heron").stdout
