"""An author's and an organiser's commands work on every system."""

import json
import shutil
import stat
import subprocess
import sys
import tarfile
import zipfile
from types import SimpleNamespace

import pytest

from arena import advice
from tests import pilot, uploads
from tests.organiser import BRIEF, PORTABLE, ROOT, UNDER_WINE, bot_source

only_windows = pytest.mark.skipif(sys.platform != "win32", reason="other systems allow this")
only_portable = pytest.mark.skipif(not PORTABLE, reason="other tests cover this on Linux")
READER = bot_source(
    "assert open('data/large.txt').read()[:3] == helper.WORD; open('new.txt', 'w').close()", top="import helper"
)
PROGRAM = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    reply = {"move": message["view"]["legal_moves"][0]} if message["type"] == "choose" else {}
    print(json.dumps(reply), flush=True)
"""


def test_a_folder_and_its_zip_read_their_files_and_leave_them_unchanged(organiser):
    files = {
        "my team/bot.py": READER,
        "my team/helper.py": "WORD = 'abc'",
        "my team/data/large.txt": "abc" * 90000,
    }
    organiser.files(files)
    shutil.make_archive(organiser.folder / "team", "zip", organiser.folder, "my team")
    for bot in (organiser.folder / "my team", "team.zip"):
        assert "PASSED" in organiser.check(bot)
    left = [path for path in (organiser.folder / "my team").rglob("*") if path.is_file()]
    assert {path.relative_to(organiser.folder).as_posix() for path in left} == set(files)


def test_a_notebook_in_a_nested_zip_plays_with_the_library_that_it_lists(organiser):
    library = organiser.wheel("tealeaf", "1", {"tealeaf.py": ""})
    files = {"code/bot.ipynb": uploads.notebook("import tealeaf", bot_source("tealeaf")), "report.pdf": ""}
    files |= {"code/requirements.txt": library.name, f"code/{library.name}": library.read_bytes()}
    uploads.write(organiser.folder, {"team/upload.zip": uploads.zipped(files)})
    assert "PASSED" in organiser.check("team")


def test_a_binary_file_may_look_like_quoted_text_that_is_not_utf_8(organiser):
    bot = bot_source(top="open('data/weights.bin', 'rb').close()")
    uploads.write(organiser.folder / "team", {"code/bot.py": bot, "data/weights.bin": b"'\x99'", "report.pdf": ""})
    assert "PASSED" in organiser.check("team")


def test_settings_follow_a_full_path(organiser):
    organiser.files({"a=b/mine.py": bot_source("assert self.settings == {'depth': 3}")})
    assert "PASSED" in organiser.check(f"{organiser.folder / 'a=b/mine.py'}:depth=3")


def test_a_program_plays(organiser):
    organiser.files({"program.txt": PROGRAM})
    assert organiser.faults({"name": "program", "command": [sys.executable, "program.txt"]}) == []


@pytest.mark.installs
def test_a_new_plugin_builds_and_plays(organiser):
    organiser.arena("new", "lucky")
    source = organiser.folder / "cardbot-lucky/cardbot_lucky/bot.py"
    source.write_text(source.read_text() + "\nimport sqlite3, ssl  # These have compiled parts.\n")
    assert "PASSED" in organiser.check("cardbot-lucky")


@only_portable
def test_a_season_has_file_names_that_every_system_allows(organiser):
    organiser.files({"inbox/heron.py": bot_source(), "mine.py": bot_source("1 / 0 if self.settings else 0")})
    bots = [{"name": "a:b?", "file": "mine.py"}, {"name": "con", "bot": "greedy"}]
    keys = {"format": "season", "submissions": "inbox", "max_games": 8, "publish": "site", "deals": 1}
    organiser.play(bots=bots, games="four-armies", options=BRIEF, **keys)
    organiser.files({"inbox/heron.py": bot_source("'A second version.'")})
    organiser.play(bots=bots, games="four-armies", options=BRIEF, **keys)
    organiser.arena("feedback")
    organiser.arena("feedback")
    assert {path.name for path in (organiser.folder / "feedback").iterdir()} == {"a%3Ab%3F", "%63on", "heron"}
    archived = {path.name for path in (organiser.folder / "results/league/archive").glob("*@*")}
    assert archived == {"a%3Ab%3F@1", "heron@1", "heron@2"}
    game = json.loads(organiser.arena("export", "--results", "feedback/heron").stdout.splitlines()[-1])
    debugged = organiser.arena("debug", "league", game["id"], "--results", "feedback/heron")
    assert "No exception" in debugged.stdout and (organiser.folder / "site/index.html").exists()
    assert "con.html" not in [path.name for path in (organiser.folder / "site/bots").iterdir()]


@only_portable
def test_a_league_can_start_again_and_every_reader_opens_it(organiser):
    organiser.play(games="four-armies", deals=1)
    organiser.arena("run", organiser.league(games="four-armies", deals=1, seed=8), "--fresh")
    assert {league["name"] for league in organiser.json("leagues")} == {"league", "league-1"}
    for command in ("leaderboard --crosstable", "show greedy", "replay 1", "balance", "rules league", "bots"):
        assert organiser.arena(*command.split()).stdout


@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_results_that_linux_stored_open(organiser, release):
    (archive,) = (ROOT / "tests/release").glob(f"{release}.*")
    with tarfile.open(archive) as stored:
        stored.extractall(organiser.folder, filter="data")
    shown = (organiser.folder / "shown/finished-round-robin.jsonl").read_text().splitlines()
    exported = organiser.arena("export", "round-robin", "--results", "finished").stdout.splitlines()
    assert [json.loads(line)["moves"] for line in exported] == [json.loads(line)["moves"] for line in shown]


def test_play_works_in_a_legacy_console(organiser):
    organiser.env |= {"PYTHONIOENCODING": "cp437", "PYTHONUTF8": "0"}
    with organiser.start("play", "four-armies", "--seed", 1, stdin=subprocess.PIPE, encoding="cp437") as game:
        stdout, stderr = game.communicate("hint\n" + "1\n" * 500)
    assert "Result: 1." in stdout and "\\u" not in stdout, stderr


@only_windows
def test_an_archive_cannot_name_a_drive(organiser):
    with zipfile.ZipFile(organiser.folder / "bot.zip", "w") as archive:
        archive.writestr("C:/escaped.py", bot_source())
    assert "Rename that file" in organiser.check("bot.zip", status=1)


@pytest.mark.skipif(sys.platform == "linux", reason="Linux keeps both files")
def test_one_file_of_an_archive_never_overwrites_another(organiser):
    with zipfile.ZipFile(organiser.folder / "bot.zip", "w") as archive:
        for name in ("bot.py", "Bot.py"):
            archive.writestr(name, bot_source())
    assert "differ only in letter case" in organiser.check("bot.zip", status=1)


def test_a_suggested_command_expands_nothing_in_powershell(monkeypatch):
    monkeypatch.setattr(advice, "sys", SimpleNamespace(platform="win32"))
    assert advice.command_line(["arena", "C:\\a.py", "$(it's)"]) == "arena C:\\a.py '$(it''s)'"


@only_windows
def test_a_link_in_an_archive_works_only_if_it_leads_to_a_file(organiser):
    (link := zipfile.ZipInfo("weights")).external_attr = stat.S_IFLNK << 16
    for target, status, words in (("data", 1, "a copy of its target"), ("data/1", 0, "PASSED")):
        with zipfile.ZipFile(organiser.folder / "bot.zip", "w") as archive:
            archive.writestr("bot.py", bot_source(top="assert open('weights').read() == '7'"))
            archive.writestr("data/1", "7")
            archive.writestr(link, target)
        assert words in organiser.check("bot.zip", status=status)


@only_windows
def test_a_script_needs_its_interpreter(organiser):
    organiser.files({"program.txt": PROGRAM})
    league = organiser.league(bots=["random", {"name": "program", "command": ["./program.txt"]}])
    assert "Put its interpreter first" in " ".join(organiser.arena("run", league, status=2).stderr.split())


@pytest.mark.skipif(sys.platform != "win32" or UNDER_WINE, reason="only Windows refuses this")
def test_a_league_starts_again_once_no_program_has_it_open(organiser):
    organiser.play(games="four-armies", deals=1)
    with (organiser.folder / "results/league/league.sqlite").open("rb"):
        assert "Close that program" in organiser.arena("run", "league.toml", "--fresh", status=2).stderr
    organiser.arena("run", "league.toml", "--fresh")


@only_portable
def test_the_reader_goes_from_the_table_to_a_replay(organiser):
    games = organiser.play(games="four-armies", deals=1)
    seen = pilot.journey(organiser.folder / "results/league", "greedy", "4 Armies")
    assert seen["cards"] and seen["game"] in [game["id"] for game in games]


@only_windows
def test_a_league_cannot_have_a_reserved_name(organiser):
    assert "Choose another league name" in organiser.arena("run", organiser.league(name="nul"), status=2).stderr
    assert organiser.play(name="league", deals=1)
