"""Stores what a release plays, shows and exports, as tests/release/format-N.tar.xz.

Run it once for each results format, with the Python of an environment that holds that release:

    RELEASE/bin/python scripts/pin_release.py N

The archive is an organiser's folder. For each format of league it has a tournament file, a league that was
finished and one that was interrupted, and under `shown/` the export and the leaderboard of each.
"""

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

# Each league, and the signal that interrupts it. SIGKILL leaves a write-ahead log behind, and SIGINT does not.
LEAGUES = {
    "round-robin": ({"deals": 1, "bots": [*HOUSE, ISMCTS]}, signal.SIGKILL),
    "swiss": ({"deals": 1, "rounds": 4, "bots": [*HOUSE, LOOSE, COMMAND]}, signal.SIGINT),
    "gauntlet": (
        {"deals": 1, "players": 3, "challengers": ["ismcts"], "bots": [*HOUSE, ISMCTS], "options": SHORT},
        signal.SIGINT,
    ),
    "ladder": ({"deals": 2, "max_games": 64, "bots": [*HOUSE, LOOSE]}, signal.SIGKILL),
}


def games_stored(database):
    if not database.exists():
        return 0
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute("SELECT count(*) FROM games").fetchone()[0]


def interrupt(folder, name, number):
    whole = games_stored(folder / "finished" / name / "league.sqlite")
    command = [ARENA, "run", f"{name}.toml", "--results", "interrupted", "--workers", "1"]
    with subprocess.Popen(command, cwd=folder) as run:
        while games_stored(folder / "interrupted" / name / "league.sqlite") < 0.3 * whole:
            time.sleep(0.002)
        run.send_signal(number)
    assert run.returncode != 0, f"{name} finished before it could be interrupted"


def show(folder, state, name):
    """From a copy, since a reader tidies the write-ahead log away."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder / state, copy, dirs_exist_ok=True)
        for suffix, words in (("jsonl", ["export"]), ("json", ["leaderboard", "--format", "json"])):
            text = subprocess.check_output([ARENA, *words, name, "--results", copy])
            (folder / "shown" / f"{state}-{name}.{suffix}").write_bytes(text)


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(version):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "shown").mkdir()
        (folder / "moody.py").write_text(MOODY)
        shutil.copy(ROOT / "bots/any-language/pushy.pl", folder)
        for name, (keys, number) in LEAGUES.items():
            (folder / f"{name}.toml").write_text(tomli_w.dumps({"format": name, "seed": 10, **keys}))
            subprocess.run([ARENA, "run", f"{name}.toml", "--results", "finished"], cwd=folder, check=True)
            interrupt(folder, name, number)
            for state in ("finished", "interrupted"):
                show(folder, state, name)
        survey = subprocess.check_output([sys.executable, ROOT / "tests/release/survey.py"], cwd=folder)
        (folder / "shown/survey.json").write_bytes(survey)
        with tarfile.open(ROOT / f"tests/release/format-{version}.tar.xz", "w:xz") as archive:
            for path in sorted(folder.iterdir()):
                archive.add(path, path.name, filter=anonymous)


if __name__ == "__main__":
    main(int(sys.argv[1]))
