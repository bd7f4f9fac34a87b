"""Holds this version to what each release stored and showed. scripts/pin_release.py made the archives."""

import json
import re
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from arena.games import DEFAULT_GAMES
from arena.plugins.games import get_game
from arena.store import schema
from arena.store.reader import reading
from arena.store.replay import positions
from tests.organiser import ROOT

FORMATS = {1: ("round-robin", "swiss", "gauntlet", "ladder")}
FORMATS[2] = (*FORMATS[1], "knockout", "season")
UNDERLINE = re.compile(r"^ *[~^]+\n", re.M)
each_league = pytest.mark.parametrize(
    ("released", "form"),
    [(number, form) for number, forms in FORMATS.items() for form in forms],
    indirect=["released"],
)
each_release = pytest.mark.parametrize("released", FORMATS, indirect=True)
only_format_1 = pytest.mark.parametrize("released", [1], indirect=True)
only_format_2 = pytest.mark.parametrize("released", [2], indirect=True)


def shown(organiser, name):
    text = (organiser.folder / "shown" / name).read_text()
    return [json.loads(line) for line in text.splitlines()] if name.endswith(".jsonl") else json.loads(text)


def assert_keeps(now, then, place="top"):
    """A later version may add fields, and nothing else."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{place}: {key} is gone"
            assert_keeps(now[key], value, f"{place}: {key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, value in enumerate(then):
            assert_keeps(now[index], value, f"{place}: {index}")
    elif place.endswith((": rank_low", ": rank_high")):  # A range that is calculated afresh may be wider now.
        assert now >= then if place.endswith("high") else 1 <= now <= then, place
    elif place.endswith(": detail") and now.startswith("choose() returned"):
        assert then.partition(" is no move")[0] in now, place  # A game that is played now has today's wording.
    elif place.endswith(": detail"):  # Releases of Python 3.11 underline a failed assert differently.
        assert UNDERLINE.sub("", now) == UNDERLINE.sub("", then), place
    else:
        assert now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then), place


def count_the_byes(rows, games):
    """The first release left byes out of the tie-breaks, which was wrong."""
    sizes = Counter(game["round"] for game in games)
    complete = [number for number, size in sizes.items() if size == sizes[1]]
    for row in rows:
        byes = set(complete) - {game["round"] for game in games if row["bot"] in game["seats"]}
        for column in ("buchholz", "sonneborn_berger"):
            row[column] += len(byes) * row["points"]


def without_ratings(rows):
    """The first release took the games in one pass, which gave other ratings."""
    rated = ("rank", "rating", "mu", "sigma", "rank_low", "rank_high")
    rows = sorted(rows, key=lambda row: (row["game"], row["bot"]))
    return [{key: value for key, value in row.items() if key not in rated} for row in rows]


def assert_shows(organiser, results, form, state):
    lines = organiser.arena("export", form, "--details", "--results", results).stdout.splitlines()
    assert_keeps([json.loads(line) for line in lines], shown(organiser, f"{state}-{form}.jsonl"))
    rows = shown(organiser, f"{state}-{form}.json")
    if form == "swiss" and organiser.results_format == 1:
        count_the_byes(rows, list(map(json.loads, lines)))
    now = organiser.json("leaderboard", form, "--results", results)
    keeps_ratings = organiser.results_format > 1
    assert_keeps(*((now, rows) if keeps_ratings else map(without_ratings, (now, rows))))


@pytest.mark.parametrize("state", ["finished", "interrupted"])
@each_league
def test_a_stored_league_opens_whole_and_replays(released, form, state):
    assert_shows(released, state, form, state)
    with reading(released.folder / state / form) as store:
        assert store.progress().state == state
        for game in store.games():
            *_, end = positions(store, game)
            assert_keeps(end.figures, game.figures)
            assert game.faults or end.ranks == game.ranks
    assert "Result: 1." in released.arena("replay", form, 1, "--results", state).stdout
    assert "a move" in released.arena("show", game.seats[0], form, "--results", state).stdout


@each_league
def test_an_interrupted_league_resumes_to_what_the_release_would_have_played(released, form):
    assert 0 < len(shown(released, f"interrupted-{form}.jsonl")) < len(shown(released, f"finished-{form}.jsonl"))
    assert "Resuming" in released.arena("run", f"{form}.toml", "--results", "interrupted").stderr
    if form != "ladder" or released.results_format > 1:
        return assert_shows(released, "interrupted", form, "finished")
    # Its later rounds are chosen by today's ratings.
    games = released.arena("export", form, "--details", "--results", "interrupted").stdout.splitlines()
    then = shown(released, "interrupted-ladder.jsonl")
    assert_keeps([game for game in map(json.loads, games) if game["id"] in {old["id"] for old in then}], then)
    assert len(games) == len(shown(released, "finished-ladder.jsonl"))


@only_format_1
def test_a_league_of_format_1_is_rated_like_any_other(released):
    released.arena("run", "round-robin.toml", "--results", "again")
    old, new = (released.json("leaderboard", "round-robin", "--results", place) for place in ("finished", "again"))
    assert_keeps(old, new)


@each_release
def test_disqualifying_and_undoing_it_brings_back_what_the_release_showed(released):
    (released.folder / "out.toml").write_text(
        'disqualified = "greedy"\n' + (released.folder / "swiss.toml").read_text()
    )
    released.arena("run", "out.toml", "--name", "swiss", "--results", "finished")
    released.arena("run", "swiss.toml", "--results", "finished")
    assert_shows(released, "finished", "swiss", "finished")


@only_format_1
def test_the_balance_of_a_league_is_the_same_whichever_format_stored_it(released):
    released.arena("run", "round-robin.toml", "--results", "again")
    old, new = (released.json("balance", "round-robin", "--results", results) for results in ("finished", "again"))
    assert len(old) > 10 and old == new


@each_league
def test_a_finished_league_stays_finished(released, form):
    if form == "season":
        form = "finals"  # A season has always one more night. These finals were played under the default rules.
    assert "Played" not in released.arena("run", f"{form}.toml", "--results", "finished").stderr
    assert_shows(released, "finished", form, "finished")


@each_league
@pytest.mark.long
def test_a_resolved_tournament_plays_again(released, form):
    """The games are the same, except where the changelog says that a format pairs bots differently."""
    released.arena("run", f"finished/{form}/tournament.toml", "--results", "again")
    if form == "season":
        assert len(released.json("leaderboard", form, "--results", "again", "--game", "overall")) == 5
    elif form == "swiss" or (form == "ladder" and released.results_format == 1):
        lines = released.arena("export", form, "--details", "--results", "again").stdout.splitlines()
        assert len(lines) == len(shown(released, f"finished-{form}.jsonl"))
    else:
        assert_shows(released, "again", form, "finished")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("seed =", 'confinement = "off"\nseed ='),
        ('    "ismcts",\n]', '    "greedy",\n]'),
        ("max_turns =", "deck.7 = 3\nmax_turns ="),
    ],
)
@only_format_1
def test_a_change_that_the_release_let_pass_is_refused(released, old, new):
    file = released.folder / "gauntlet.toml"
    file.write_text(file.read_text().replace(old, new))
    assert "and is now" in released.arena("run", file, "--results", "interrupted", status=2).stderr


@only_format_1
@pytest.mark.long
def test_a_program_written_against_the_first_release_finds_the_same(released, unpacked):
    printed = subprocess.check_output(
        [sys.executable, Path(__file__).with_name("survey_1.py")], cwd=released.folder
    )
    for number in FORMATS:
        assert_keeps(json.loads(printed), json.loads((unpacked(number) / "shown/survey.json").read_text()))


@each_release
def test_the_pinned_survey_met_every_kind_of_move_and_event(released):
    survey = shown(released, "survey.json")
    reference = (ROOT / "docs/reference/api.md").read_text()
    moves = re.findall(r"^\| `([A-Z]\w+)\(", reference, re.M)
    rows = re.findall(r"^\| (`.*?`) \|", "".join(re.findall(r"\| kind \|.*?\n\n", reference, re.S)), re.M)
    events = re.findall(r"`([\w-]+)`", " ".join(rows))
    only_exported = {"healing-roll"}  # No view has it.
    only_by_an_option = {"Pass", "pass"}
    assert len(moves) > 10 and len(events) > 30
    assert {title.split()[0] for title in survey} >= set(moves) - only_by_an_option
    assert {title.split()[-1] for title in survey if ": first " in title} >= set(
        events
    ) - only_exported - only_by_an_option


def test_a_move_still_holds_its_fields_and_no_more():
    for game in DEFAULT_GAMES:
        assert all(type(move)(**vars(move)) is move for move in filter(None, get_game(game).catalogue.moves))


@each_league
def test_a_stored_league_has_submissions_and_feedback_before_and_after_its_migration(released, form):
    games = shown(released, f"finished-{form}.jsonl")
    for _ in range(2):
        rows = released.json("submissions", form, "--results", "finished")
        assert {row["bot"] for row in rows if row["version"]} == {bot for game in games for bot in game["seats"]}
        released.arena("feedback", form, "--results", "finished", "--out", "out")
        own = [game["id"] for game in games if "greedy" in game["seats"]]
        with reading(released.folder / "out/greedy" / form) as store:
            assert [game.id for game in store.games() if game.id <= games[-1]["id"]] == own
        released.arena("run", f"{form}.toml", "--results", "finished")


@only_format_2
def test_a_program_written_against_the_second_release_finds_the_same(released):
    command = [sys.executable, "-P", Path(__file__).with_name("survey_2.py")]
    printed = subprocess.check_output(command, cwd=released.folder, env=released.env | {"PYTHONPATH": "plugin"})
    assert_keeps(json.loads(printed), shown(released, "survey-2.json"))


@only_format_2
def test_nights_receipts_feedback_and_a_saved_search_read_as_the_release_showed_them(released):
    (search,) = released.folder.glob("finished/tune-*.json")
    saved = search.read_bytes()
    for arguments, printed in shown(released, "commands.json"):
        assert_keeps(released.json(*arguments), printed, " ".join(arguments))
    assert [path.read_bytes() for path in released.folder.glob("finished/tune-*.json")] == [saved]


@only_format_2
def test_a_feedback_folder_opens_whole(released):
    place = ("--results", "feedback/heron")
    lines = released.arena("export", "season", "--details", *place).stdout.splitlines()
    assert_keeps(list(map(json.loads, lines)), games := shown(released, "feedback.jsonl"))
    assert "heron@2 notes: at random" in released.arena("replay", "season", games[-1]["id"], *place).stdout
    debugged = released.arena("debug", "season", games[-1]["id"], "--bot", "heron", *place).stdout
    assert "No exception" in debugged and "the stored game goes on" not in debugged
    own, organisers = (
        released.arena("show", "heron", "season", *where) for where in (place, ("--results", "finished"))
    )
    versions = re.findall(r"^ +[12] +[12] +\d+ +\d+\.\d.*", own.stdout, re.M)
    assert len(versions) == 2 and all(line in organisers.stdout for line in versions)


@only_format_2
def test_a_season_plays_on_with_its_versions_and_its_earlier_nights(released):
    before = released.json("submissions", "season", "--results", "finished")
    released.arena("run", "season.toml", "--results", "finished")
    assert released.json("submissions", "season", "--results", "finished") == before
    night_3 = released.json("leaderboard", "season", "--night", 3, "--results", "finished")
    assert_keeps(night_3, shown(released, "finished-season.json"))


@only_format_2
def test_the_migration_leaves_a_damaged_report_damaged(released):
    with closing(sqlite3.connect(released.folder / "finished/season/league.sqlite")) as database, database:
        database.execute(
            "UPDATE reports SET decisions = 1 WHERE entrant = (SELECT id FROM entrants WHERE name = 'ibis@1')"
        )
    released.arena("run", "season.toml", "--results", "finished")
    assert (
        "fails its checksum" in released.arena("show", "ibis", "season", "--results", "finished", status=2).stderr
    )


@only_format_2
def test_a_season_keeps_the_version_of_a_house_bot_whose_fingerprint_was_a_hash(released):
    """The release stored a hash of the files of `champion`. Here `greedy` is given such a hash."""
    with closing(sqlite3.connect(released.folder / "finished/season/league.sqlite")) as database, database:
        database.create_function("checksum", -1, schema.checksum)
        database.executescript(
            """
            UPDATE entrants SET identity = replace(identity, '"house"', '"774f78633f98cea0"');
            UPDATE entrants SET checksum = checksum(id, name, games, identity);
            UPDATE versions SET content = 'another hash' WHERE bot = 'greedy';
            UPDATE versions SET checksum = checksum(id, bot, number, night, content, path, choices);
            """
        )
    released.arena("run", "season.toml", "--results", "finished")
    versions = {
        row["bot"]: row["version"] for row in released.json("submissions", "season", "--results", "finished")
    }
    assert versions["greedy"] == 1


@each_release
def test_the_resolved_file_is_not_needed_once_a_league_has_been_migrated(released):
    released.arena("run", "swiss.toml", "--results", "finished")
    (released.folder / "finished/swiss/tournament.toml").write_text("spoilt")
    (released.folder / "cup.toml").write_text('format = "knockout"\nseeding = "swiss"\ntop = 2\ndeals = 1')
    released.arena("run", "cup.toml", "--results", "finished")
    game = next(game for game in shown(released, "finished-swiss.jsonl") if "greedy" in game["seats"])
    debugged = released.arena("debug", "swiss", game["id"], "--bot", "greedy", "--results", "finished")
    assert "No exception" in debugged.stdout


def change(folder, statement):
    with closing(sqlite3.connect(folder / "league.sqlite")) as connection, connection:
        connection.execute(statement)


@only_format_2
@pytest.mark.parametrize("fact", ["disqualified", "excerpt"])
def test_the_upgrade_does_not_hide_a_damaged_value(released, fact):
    folder = released.folder / "finished/round-robin"
    change(folder, f"REPLACE INTO facts VALUES ('{fact}', '[\"greedz\"]', 0)")
    command = ("round-robin", "--results", "finished")
    assert "is damaged" in released.arena("leaderboard", *command, status=2).stderr
    assert "Reset: 1 value" in released.arena("repair", *command).stdout


@only_format_2
def test_an_older_file_with_a_damaged_index_can_be_repaired(released):
    name = "sqlite_autoindex_entrants_1"
    path = released.folder / "finished/season/league.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [name]).fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    assert "No game was lost" in released.arena("repair", "season", "--results", "finished").stdout


@only_format_2
def test_a_reader_follows_an_older_arena_that_is_still_writing(released):
    folder = released.folder / "finished/round-robin"
    with closing(sqlite3.connect(folder / "league.sqlite", isolation_level=None)) as older:
        for seconds in (1.0, 2.0):
            row = ("seconds", str(seconds))
            older.execute("REPLACE INTO facts VALUES (?, ?, ?)", (*row, schema.checksum(*row)))
            with reading(folder) as store:
                assert store.state.seconds == seconds


@only_format_2
def test_a_copy_that_does_not_fit_names_the_temporary_folder(released):
    command = ["-m", "arena", "leaderboard", "season", "--results", str(released.folder / "finished")]
    limited = ["sh", "-c", 'ulimit -f 70; exec "$@"', "sh", sys.executable, *command]
    assert "Set TMPDIR to a folder" in subprocess.run(limited, capture_output=True, text=True).stderr


@only_format_2
def test_a_draft_of_the_current_format_is_refused_clearly(released):
    change(released.folder / "finished/season", f"PRAGMA user_version = {schema.FORMAT_VERSION}")
    assert (
        "an unreleased arena" in released.arena("leaderboard", "season", "--results", "finished", status=2).stderr
    )


@only_format_2
def test_a_huge_night_is_an_ordinary_mistake(released):
    command = ("leaderboard", "season", "--results", "finished", "--night", 10**30)
    assert "has no night" in released.arena(*command, status=2).stderr
