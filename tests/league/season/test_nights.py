"""Seven nights of a class of 30, with one command and one file."""

import os
import shutil
from collections import Counter

import pytest

from arena.store.reader import reading
from tests import runs
from tests.season import BROKEN, PROGRAM, Season, source

LOOSE = [f"pupil-{number}" for number in range(20)]
OTHERS = [
    "Ada Lovelace",
    "김민준",
    "folder",
    "zipped",
    "nested",
    "tarred",
    "wheeled",
    "program",
    "described",
    "cloned",
]


def hand_in_the_class(season):
    season.submit({f"{name}.py": source(name) for name in [*LOOSE, "Ada Lovelace", "김민준"]})
    season.submit({"folder/bot.py": "import helper\n" + source(), "folder/helper.py": "", "program.pl": PROGRAM})
    season.submit({"described/bot.toml": 'command = "perl play.pl"', "described/play.pl": PROGRAM})
    season.zip("zipped.zip", {"bot.py": source()})
    season.zip("nested.zip", {"my bot/main.py": source(), "__MACOSX/my bot/._main.py": "\0"})
    season.tar("tarred.tar.gz", {"bot.py": source()})
    season.wheel("wheeled", "1.0", source())


@pytest.mark.installs
def test_a_week(organiser):
    season = Season(organiser, max_games=64)
    season.change(bots=[{"name": "cloned", "install": season.commit("repository", {"bot.py": source()})}])
    hand_in_the_class(season)
    expected, tables = dict.fromkeys([*LOOSE, *OTHERS], 1), []

    def night(*turned_down):
        last_line = season.night().splitlines()[-1]
        assert last_line.startswith(f"Night {len(tables) + 1} of term went well: ")
        assert last_line.endswith(f"Rejected: {', '.join(turned_down)}." if turned_down else "rejected.")
        assert season.playing() == expected
        tables.append(season.overall())
        assert {row["bot"]: row["version"] for row in tables[-1]} == expected

    assert len(expected) == 30
    night()

    season.submit({"pupil-0.py": source("second"), "pupil-1.py": BROKEN, "folder/helper.py": "DEPTH = 2"})
    whole = (season.inbox / "zipped.zip").read_bytes()
    (season.inbox / "zipped.zip").write_bytes(whole[: len(whole) // 2])
    expected |= {"pupil-0": 2, "folder": 2}
    night("pupil-1", "zipped")
    assert "SyntaxError" in season.receipts()["pupil-1"]["reason"]

    season.zip("zipped.zip", {"bot.py": source("second")})
    season.submit({"pupil-1.py": source("fixed")})
    season.commit("repository", {"bot.py": source("pushed")})
    (season.inbox / "pupil-2.py").rename(organiser.folder / "away.py")
    del expected["pupil-2"]
    expected |= {"zipped": 2, "pupil-1": 2, "cloned": 2}
    night()
    assert season.receipts()["pupil-2"]["state"] == "withdrawn"

    season.submit({"latecomer.py": source(), "crasher.py": source().replace("return", "raise")})
    season.wheel("wheeled", "1.1", source("second"))
    expected |= {"latecomer": 1, "wheeled": 2}
    night("crasher")
    assert [season.receipts()["crasher"][field] for field in ("state", "version")] == ["rejected", None]

    (organiser.folder / "away.py").rename(season.inbox / "pupil-2.py")
    (season.inbox / "crasher.py").unlink()
    expected["pupil-2"] = 1
    night()

    season.change(disqualified=["pupil-0"])
    del expected["pupil-0"]
    night()
    assert season.receipts()["pupil-0"]["state"] == "disqualified"

    os.utime(season.inbox / "pupil-3.py", (0, 0))
    season.zip("nested.zip", {"renamed/main.py": source()}, date=(2024, 5, 5, 0, 0, 0))
    season.submit({"folder/__pycache__/bot.pyc": "", "folder/.DS_Store": "", ".hidden.py": BROKEN})
    night()

    assert [season.overall("--night", number) for number in range(1, 8)] == tables
    check_the_games(season, expected)
    check_the_finals(season, tables[-1])


def check_the_games(season, playing):
    games = season.games()
    assert Counter(game["night"] for game in games) == dict.fromkeys(range(1, 8), 64)
    assert not any(game["faults"] for game in games)
    assert {game["night"] for game in games if "pupil-0" in game["seats"]} >= {1, 2}
    assert not {game["night"] for game in games if "pupil-2" in game["seats"]} & {3, 4}
    counted = Counter(
        seat
        for game in games
        if "pupil-0" not in game["seats"]
        for seat in zip(game["seats"], game["versions"], strict=True)
    )
    assert {(row["bot"], row["version"]): row["games"] for row in season.overall("--all-versions")} == counted
    assert len(counted) > len(playing)
    with reading(season.organiser.folder / "results/term") as store:
        assert set(Counter(game.seed for game in store.games()).values()) == {2}


def check_the_finals(season, table):
    """They are played from the archive."""
    shutil.rmtree(season.inbox)
    keys = {key: season.keys[key] for key in ("games", "options", "deals")}
    finals = runs.write(season.organiser.folder, "finals", format="knockout", seeding="term", top=4, **keys)
    season.organiser.arena("run", finals)
    assert {row["bot"] for row in season.organiser.json("leaderboard", "finals")} == {
        row["bot"] for row in table[:4]
    }
