"""An author gets all that is theirs, and nothing of anyone else's."""

import json
import shlex
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress

import pytest

import arena
from arena.referee import seeds
from arena.store.reader import reading
from tests.organiser import BRIEF, Organiser, bot_source
from tests.season import Season

pytestmark = pytest.mark.xdist_group("feedback")
BOTS = ("heron", "crane", "stork")


def marked(name, version):
    """Stork faults in a tenth of its games, and in none of those of the check."""
    choose = f"""
        print("{name}-OUTPUT")
        self.note("{name}-NOTE", mark="{name}-VALUE")
        assert "{name}" != "stork" or self.luck < 0.9, "{name}-FAULT"
    """
    start = "def start(self, view): self.luck = self.rng.random()"
    return f"{bot_source(choose, body=start)}# {name}-SOURCE {version}\n"


def everything_in(folder):
    """Every file's bytes, with whatever a database has compressed."""
    parts = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    for path in folder.rglob("*.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                for cell in (cell for row in database.execute(f"SELECT * FROM {table}") for cell in row):
                    parts.append(cell if isinstance(cell, bytes) else str(cell).encode())
                    with suppress(zlib.error):
                        parts.append(zlib.decompress(parts[-1]))
    return b"\n".join(parts)


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    terms = [{"name": name, "settings": {"mood": f"{name}-SETTING"}} for name in BOTS]
    season = Season(
        Organiser(tmp_path_factory.mktemp("season"), real_processes=False),
        bots=["greedy", *terms],
        max_games=120,
        deals=5,
    )
    season.change(seed=8_765_432_109_876_543_210)
    season.submit({f"{name}.py": marked(name, 1) for name in BOTS})
    season.night()
    season.submit({"heron.py": marked("heron", 2), "crane.py": "raise ValueError('crane-REASON')"})
    season.night()
    season.organiser.arena("feedback", "--out", "out")
    return season


@pytest.fixture
def author(season, organiser):
    """Has stork's folder, on a machine with nothing else."""
    shutil.copytree(season.organiser.folder / "out/stork", organiser.folder, dirs_exist_ok=True)
    return organiser


def test_feedback_has_every_marker_of_its_own_and_none_of_anothers_and_no_seed(season):
    with reading(season.organiser.folder / "results/term") as store:
        league_seed, record = store.settings.seed, store.game(1)
    night_seeds = [seeds.night_seed(league_seed, night) for night in (1, 2)]
    secrets = [str(seed).encode() for seed in (league_seed, *night_seeds)]
    secrets += [league_seed.to_bytes(8, order) for order in ("big", "little")]
    secrets.append(seeds.table_seed(night_seeds[0], record.game, record.round, record.seats))
    for bot in (*BOTS, "greedy"):
        found = everything_in(season.organiser.folder / "out" / bot)
        own = ["SOURCE", "OUTPUT", "NOTE", "VALUE", "SETTING"] if bot in BOTS else []
        assert all(f"{bot}-{marker}".encode() in found for marker in own)
        assert not [other for other in BOTS if other != bot and f"{other}-".encode() in found]
        assert not any(secret in found for secret in secrets)
        assert str(season.organiser.folder).encode() not in found
    assert "crane-REASON" in (season.organiser.folder / "out/crane/summary.txt").read_text()


def test_an_export_has_no_traceback_unless_it_is_asked_for(season):
    private, public = season.games("--details"), season.games()
    assert public == season.games("--public")
    assert "stork-FAULT" in json.dumps(private) and "stork-" not in json.dumps(public)
    assert public == [game | {"faults": [fault | {"detail": ""} for fault in game["faults"]]} for game in private]


def test_an_author_has_their_own_games_and_the_whole_table(season, author):
    lines = author.arena("export", "--results", ".").stdout.splitlines()
    assert list(map(json.loads, lines)) == [game for game in season.games() if "stork" in game["seats"]]
    for more in ([], ["--night", 1]):
        assert author.json("leaderboard", "--results", ".", *more) == season.organiser.json("leaderboard", *more)
    own = json.loads(lines[0])["id"]
    views = [
        arena.stored_view("term", own, 1, results=at) for at in (author.folder, season.inbox.parent / "results")
    ]
    assert views[0].history == views[1].history and views[0].legal_moves == views[1].legal_moves
    assert "stork-NOTE" in author.arena("replay", "term", own, "--results", ".").stdout


def test_every_command_of_the_summary_works_and_debug_finds_the_fault_again(author):
    summary = (author.folder / "summary.txt").read_text()
    commands = [shlex.split(line)[1:] for line in summary.splitlines() if line.startswith("  arena ")]
    assert "rank" in summary and "stork-FAULT" in summary and "Losses worth a look" in summary
    assert {words[0] for words in commands} == {"debug", "replay", "show", "check"}
    again = author.start(*commands[0])
    assert "AssertionError: stork-FAULT" in again.communicate()[1] and again.returncode == 1
    for words in commands[1:]:
        if words[0] != "debug":
            author.arena(*(word.replace("YOUR-BOT", "random") for word in words))


def test_an_old_version_is_debugged_from_the_archive_with_the_seed_that_it_had(season):
    game = next(game for game in season.games() if "heron" in game["seats"] and not game["faults"])
    for results in ("results", "out/heron"):
        ran = season.organiser.arena("debug", "term", game["id"], "--bot", "heron", "--results", results)
        assert (
            "No exception" in ran.stdout and "goes on with" not in ran.stdout and "not that which" not in ran.stderr
        )


@pytest.mark.parametrize(
    "words", [("leaderboard", "--crosstable"), ("leaderboard", "--all-versions"), ("feedback",), ("rounds",)]
)
def test_what_needs_every_game_is_refused_in_feedback(author, words):
    assert "needs the whole league" in author.arena(*words, "--results", ".", status=2).stderr


def test_feedback_replaces_only_its_own_files(season, organiser):
    results = season.organiser.folder / "results"
    organiser.files({"out/heron/letter.txt": "kept", "out/crane/term/thesis.txt": "kept"})
    for _ in range(2):
        ran = organiser.arena("feedback", "--results", results, "--out", "out", "--games", 1, status=1)
    assert "out/crane/term is not feedback" in ran.stderr and "Wrote 3 folders" in ran.stderr
    assert all((organiser.folder / "out" / name).exists() for name in ("heron/letter.txt", "crane/term/thesis.txt"))
    lines = organiser.arena("export", "--results", "out/heron").stdout.splitlines()
    assert 0 < len(lines) <= 10 and json.loads(lines[0])["night"] == 2
    assert "folder of submissions" in season.organiser.arena("feedback", "--out", "inbox", status=2).stderr


def test_a_league_without_nights_has_feedback_too(organiser):
    games = organiser.play(bots=["greedy", "random", organiser.bot("odd", "print('mine')")], options=BRIEF)
    assert "can be guessed" in organiser.arena("feedback", "--out", "out").stderr
    assert b"mine" not in everything_in(organiser.folder / "out/greedy")
    own = next(game["id"] for game in games if set(game["seats"]) == {"odd", "greedy"})
    assert "rank" in organiser.arena("show", "odd", "--results", "out/odd").stdout
    for bot, results in (("odd.py", "out/odd"), ("greedy", "out/greedy")):
        assert (
            "goes on with" not in organiser.arena("debug", "league", own, "--bot", bot, "--results", results).stdout
        )
    assert (
        "only the seeds of"
        in organiser.arena("debug", "league", own, "--bot", "greedy", "--results", "out/odd", status=2).stderr
    )


def test_an_earlier_night_of_a_large_league_has_only_the_leaders_and_the_bots_near_the_author(season, organiser):
    organiser.customise("from arena.tools import feedback; feedback.ROWS_OF_EARLIER_NIGHTS = 3")
    organiser.arena("feedback", "--results", season.organiser.folder / "results", "--games", 1)
    whole = season.overall("--night", 1)
    last, folder = whole[-1]["bot"], ("--results", f"feedback/{whole[-1]['bot']}")
    first_night = organiser.json("leaderboard", "--game", "overall", "--night", 1, *folder)
    assert len(whole) > 3 and first_night == [whole[0], *whole[-2:]], last
    assert "only the leaders" in organiser.arena("leaderboard", "--night", 1, *folder).stdout
    assert organiser.json("leaderboard", "--game", "overall", *folder) == season.overall()
