"""Stores what a release plays, shows and exports, as tests/release/format-N.tar.xz.

Run it once for each results format, with the Python of an environment that holds that release:

    RELEASE/bin/python scripts/pin_release.py N

The archive is an organiser's folder. For each format of league it has a tournament file, a league that was
finished and one that was interrupted. It also has finals, feedback and a search of `arena tune`. Under `shown/`
is what the release printed for them.

The archive of an earlier format was made by this script as it was at that release.
"""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import closing
from pathlib import Path

import tomli_w

ROOT = Path(__file__).resolve().parent.parent
ARENA = Path(sys.executable).with_name("arena")

MOODY = """\
from arena import Bot


class Moody(Bot):
    games = ("four-armies", "reinforcements")

    def start(self, view):
        self.temper = self.settings["temper"] / self.limits.move_seconds

    def choose(self, view):
        if self.rng.random() < self.temper:
            return "resign"
        return str(self.rng.choice(view.legal_moves))

    def finish(self, view):
        print("came", view.ranks and view.ranks[view.seat])
"""
HOUSE = ["random", "greedy", "tactician"]
ISMCTS = {"bot": "ismcts", "settings": {"iterations": 4}}
LOOSE = {"file": "moody.py", "settings": {"temper": 0.01}}
COMMAND = {"name": "pushy", "command": ["perl", "pushy.pl"]}
SHORT = {
    "four-armies": {"damage": "margin", "suits": "dealt", "max_rounds": 12},
    "reinforcements": {"max_turns": 30},
}

# The keys of each league, and the signal that interrupts it. Only SIGKILL leaves a write-ahead log behind.
LEAGUES = {
    "round-robin": ({"deals": 1, "bots": [*HOUSE, ISMCTS]}, signal.SIGKILL),
    "swiss": ({"deals": 1, "rounds": 4, "bots": [*HOUSE, LOOSE, COMMAND]}, signal.SIGINT),
    "gauntlet": (
        {"deals": 1, "players": 3, "challengers": ["ismcts"], "bots": [*HOUSE, ISMCTS], "options": SHORT},
        signal.SIGINT,
    ),
    "ladder": ({"deals": 2, "max_games": 64, "bots": [*HOUSE, LOOSE]}, signal.SIGKILL),
    "knockout": ({"deals": 2, "bots": [*HOUSE, LOOSE, COMMAND], "options": SHORT}, signal.SIGKILL),
}
SEASON = {
    "format": "season",
    "seed": 10,
    "submissions": "inbox",
    "bots": ["greedy", LOOSE | {"settings": {"temper": 0.0}}],
    "deals": 1,
    "max_games": 48,
    "options": SHORT,
    "limits": {"move_seconds": 2.0},
}
FINALS = {"format": "knockout", "seed": 10, "seeding": "season", "top": 4, "deals": 1}

BOT = "from arena import Bot\n\n\nclass Mine(Bot):\n    def choose(self, view):\n        {}\n"
NOTING = "self.note('at random', hand=len(view.hand))\n        return self.rng.choice(view.legal_moves)"
# It faults in about one game in six, and in none of the games of its check.
FRAIL = BOT.format(NOTING) + "\n    def start(self, view):\n        assert not 0.3 < self.rng.random() < 0.45\n"
# What changes in the inbox before each night. None removes a file.
UPLOADS = [
    {
        "heron.py": BOT.format("return view.legal_moves[0]"),
        "egret/bot.py": BOT.format(NOTING),
        "ibis.py": BOT.format("return view.legal_moves[-1]"),
    },
    {"heron.py": BOT.format(NOTING), "egret/bot.py": "def choose(:\n", "crane.py": FRAIL},
    {"ibis.py": None, "stork.py": BOT.format("return 1 / 0")},
]
FEEDBACK = ["--results", "feedback/heron"]
TUNE = "tune moody.py:temper=0 --vary temper=0.0:0.1 --against random --game four-armies --option max_rounds=3"
# Commands that print JSON. The export and the leaderboard of each league are kept too.
COMMANDS = [
    *(["leaderboard", "season", "--night", night, "--results", "finished"] for night in "123"),
    ["leaderboard", "season", "--all-versions", "--results", "finished"],
    ["leaderboard", "swiss", "--crosstable", "--results", "finished"],
    ["submissions", "season", "--results", "finished"],
    ["submissions", "season", "--results", "interrupted"],
    ["rounds", "knockout", "--results", "finished"],
    ["rounds", "finals", "--results", "finished"],
    ["balance", "season", "--results", "finished"],
    ["leaderboard", "season", *FEEDBACK],
    ["leaderboard", "season", "--night", "1", *FEEDBACK],
    ["submissions", "season", *FEEDBACK],
    ["leaderboard", "swiss", "--results", "feedback/moody"],
    [*TUNE.split(), "--trials", "2", "--deals", "2", "--seed", "1", "--no-luck", "--results", "finished"],
]
PLUGIN_FILES = {
    "METADATA": "Metadata-Version: 2.1\nName: cardbot-survey\nVersion: 1.0\n",
    "entry_points.txt": "".join(
        f"[arena.{group}]\n{name} = cardbot_survey\n"
        for group, name in (("games", "heap"), ("formats", "pairs"), ("bots", "last"))
    ),
}


def games_stored(database):
    if not database.exists():
        return 0
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute("SELECT count(*) FROM games").fetchone()[0]


def arena(folder, *arguments):
    return subprocess.check_output([ARENA, *arguments], cwd=folder)


def interrupt(folder, name, number):
    """Stops the run once it has played 30% of the games that it has left."""
    whole, before = (games_stored(folder / state / name / "league.sqlite") for state in ("finished", "interrupted"))
    command = [ARENA, "run", f"{name}.toml", "--results", "interrupted", "--workers", "1"]
    with subprocess.Popen(command, cwd=folder) as run:
        while games_stored(folder / "interrupted" / name / "league.sqlite") < before + 0.3 * (whole - before):
            time.sleep(0.002)
        run.send_signal(number)
    assert run.returncode != 0, f"{name} finished before it could be interrupted"


def save_output(folder, state, name):
    """Save the league's export and leaderboard. Use a copy, since a reader removes the write-ahead log."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder / state, copy, dirs_exist_ok=True)
        for suffix, words in (("jsonl", ["export"]), ("json", ["leaderboard", "--format", "json"])):
            text = subprocess.check_output([ARENA, *words, name, "--results", copy])
            (folder / "shown" / f"{state}-{name}.{suffix}").write_bytes(text)


def play_season(folder):
    """Both copies have the same first two nights. One is killed during the third."""
    (folder / "season.toml").write_text(tomli_w.dumps(SEASON))
    for night, uploads in enumerate(UPLOADS, 1):
        for name, text in uploads.items():
            (path := folder / "inbox" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text) if text else path.unlink()
        if night == len(UPLOADS):
            shutil.copytree(folder / "finished/season", folder / "interrupted/season")
        arena(folder, "run", "season.toml", "--results", "finished")
    interrupt(folder, "season", signal.SIGKILL)
    (folder / "finals.toml").write_text(tomli_w.dumps(FINALS))
    arena(folder, "run", "finals.toml", "--results", "finished")
    for name in ("season", "swiss"):
        arena(folder, "feedback", name, "--results", "finished", "--out", "feedback")
    for state, name in (("finished", "season"), ("interrupted", "season"), ("finished", "finals")):
        save_output(folder, state, name)


def install_survey(folder):
    (about := folder / "plugin/cardbot_survey-1.0.dist-info").mkdir(parents=True)
    for name, text in PLUGIN_FILES.items():
        (about / name).write_text(text)
    shutil.copy(ROOT / "tests/release/survey_2.py", folder / "plugin/cardbot_survey.py")


def save_answers(folder):
    """Keeps what the commands and the surveys print. They work on a copy, of which only the search is kept."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(folder, scratch, dirs_exist_ok=True))
        answers = [[words, json.loads(arena(copy, *words, "--format", "json"))] for words in COMMANDS]
        (folder / "shown/commands.json").write_text(json.dumps(answers))
        (folder / "shown/feedback.jsonl").write_bytes(arena(copy, "export", "season", *FEEDBACK))
        for search in copy.glob("finished/tune-*.json"):
            shutil.copy(search, folder / "finished")
        for survey, answer in (("survey_1.py", "survey.json"), ("survey_2.py", "survey-2.json")):
            command = [sys.executable, "-P", ROOT / "tests/release" / survey]
            variables = os.environ | {"PYTHONPATH": str(copy / "plugin")}
            (folder / "shown" / answer).write_bytes(subprocess.check_output(command, cwd=copy, env=variables))


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(version):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "shown").mkdir()
        (folder / "moody.py").write_text(MOODY)
        shutil.copy(ROOT / "bots/any-language/pushy.pl", folder)
        for name, (keys, number) in LEAGUES.items():
            (folder / f"{name}.toml").write_text(tomli_w.dumps({"format": name, "seed": 10, **keys}))
            arena(folder, "run", f"{name}.toml", "--results", "finished")
            interrupt(folder, name, number)
            for state in ("finished", "interrupted"):
                save_output(folder, state, name)
        play_season(folder)
        install_survey(folder)
        save_answers(folder)
        with tarfile.open(ROOT / f"tests/release/format-{version}.tar.xz", "w:xz") as archive:
            for path in sorted(folder.iterdir()):
                archive.add(path, path.name, filter=without_owner)


if __name__ == "__main__":
    main(int(sys.argv[1]))
