"""arena from Python."""

import subprocess
import sys
from dataclasses import asdict

import pytest

import arena
from tests.organiser import BRIEF

NOTEBOOK = """
import arena, helper, logging
from lib import plan

BONUS = 3

def score(move):
    return str(move).startswith("attack") * BONUS * helper.ONE * plan.ONE

class Careful(arena.Bot):
    def choose(self, view):
        self.note(left=self.time_left())
        sign = self.settings.get("sign", 1)
        return max(view.legal_moves, key=lambda move: sign * score(move) + self.rng.random())

class Spy(arena.Bot):
    def choose(self, view):
        open(FOLDER + "/secret")

FOLDER = __import__("os").getcwd()
result = arena.versus(Careful, Careful.by_hand({"sign": -1}), game="reinforcements", deals=10, seed=1, luck=False)
print(result.a, result.verdict, result.games, sum(result.faults.values()))
print(arena.versus(Spy, "random", deals=1, luck=False).faults)
"""


def test_versus_takes_classes_that_have_no_file_and_confines_them(organiser):
    organiser.files({"helper.py": "ONE = 1", "lib/__init__.py": "", "lib/plan.py": "ONE = 1", "secret": ""})
    ran = subprocess.run([sys.executable, "-c", NOTEBOOK], cwd=organiser.folder, capture_output=True, text=True)
    assert ran.stdout.splitlines() == ["Careful (A) better 20 0", "{'Spy': 4, 'random': 0}"], ran.stderr
    assert "PermissionError" in ran.stderr and "Sandbox:" in ran.stderr
    assert not (organiser.folder / "results").exists()


def test_versus_gives_the_fields_of_the_command(organiser):
    told = organiser.json("versus", "greedy", "random", "--deals", 1, "--seed", 1, "--option", "max_turns=9")
    result = arena.versus(
        "greedy", "random", deals=1, seed=1, options={"max_turns": 9}, save="kept", results=organiser.folder
    )
    assert asdict(result) == told
    assert len(list(arena.open_league("kept", results=organiser.folder).games())) == 4


def test_run_and_open_league_give_the_rows_of_the_commands(organiser):
    path, results = organiser.league(options=BRIEF), organiser.folder / "results"
    league = arena.run(path, results=results, workers=1)
    assert league.standings == arena.open_league(results=results).standings == organiser.json("leaderboard")
    assert list(league.games()) == organiser.export()
    assert next(league.games(events=True))["events"]
    arena.run(str(path), results=results, fresh=True)
    assert list(arena.open_league("league-1", results=results).games()) == organiser.export()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: arena.versus("gredy", "random"), arena.ArenaError, 'Did you mean "greedy"'),
        (lambda: arena.versus(print, "random"), TypeError, "is not a bot"),
        (lambda: arena.versus("random", "random", margin=3), ValueError, "margin: expected a number above 0"),
        (
            lambda: arena.versus(type("Odd", (arena.Bot,), {"held": (x for x in "")}), "random"),
            ValueError,
            "one of the bot's methods",
        ),
        (lambda: arena.open_league(results="/not/there"), arena.ArenaError, "no league is stored"),
        (lambda: arena.run("/not/there.toml"), arena.ArenaError, "Give the path of a tournament file"),
    ],
)
def test_a_mistake_raises_an_error_that_names_it(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_bots_words_reach_the_log_as_plain_text(organiser, caplog):
    bot = organiser.folder / organiser.bot("loud", "raise ValueError(chr(27) + '[2J')")
    arena.versus(bot, "random", game="four-armies", deals=1, workers=1)
    assert "\\x1b[2J" in caplog.text


def test_an_object_whose_state_would_be_lost_is_refused():
    class Trained(arena.Bot):
        def __init__(self, depth=1):
            self.depth = depth

    with pytest.raises(arena.ArenaError, match="lack this one's depth"):
        arena.versus(Trained(3), "random", limits=arena.Limits(move_seconds=2))
