"""One seed gives the same games: in every run, on every Python, and after an upgrade."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.organiser import BRIEF

HASTY = {"bot": "ismcts", "settings": {"iterations": 6}}
BY_SET_ORDER = """
seen = [view.legal_moves, view.hand, view.history[-9:], getattr(view, "armies", None) or view.kingdoms]
self.rng.seed(repr([list(set(values)) for values in seen]))
"""


def test_a_bot_that_goes_through_sets_repeats(organiser):
    keys = {"bots": ["random", organiser.bot("sets", BY_SET_ORDER)], "options": BRIEF}
    games = organiser.play("first", **keys)
    assert games == organiser.play("second", **keys)
    assert not any(game["faults"] for game in games)


def test_no_house_bot_adds_fractions_with_sum(organiser):
    organiser.customise("""
        import builtins, sys
        def whole_sum(numbers, start=0, plain=sum):
            numbers = list(numbers)
            assert "arena_bots" not in sys._getframe(1).f_code.co_filename or float not in map(type, numbers)
            return plain(numbers, start)
        builtins.sum = whole_sum
    """)
    options = {"four-armies": {"max_rounds": 8}, "reinforcements": {"max_turns": 30}}
    games = organiser.play(bots=["random", "greedy", "tactician", HASTY], players=4, deals=1, options=options)
    assert [game["faults"] for game in games] == [[]] * 8


def other_python():
    """The one that OTHER_PYTHON names, or else the newest on the PATH whose `sum` is unlike this one's."""
    if named := os.environ.get("OTHER_PYTHON"):
        return named
    minors = range(30, 11, -1) if sys.version_info < (3, 12) else [11]
    for found in filter(None, (shutil.which(f"python3.{minor}") for minor in minors)):
        if subprocess.run([found, "-V"], capture_output=True).returncode == 0:
            return found
    pytest.skip("there is no second Python to compare with. Name one in OTHER_PYTHON")


@pytest.mark.installs
def test_another_python_plays_the_same_games(organiser):
    python = organiser.environment_without_pip(other_python())

    def other(*arguments):
        return subprocess.check_output([python, *arguments], cwd=organiser.folder, env=organiser.env, text=True)

    assert other("-V").split()[1].split(".")[1] != str(sys.version_info.minor)
    bots = ["greedy", "tactician", HASTY, organiser.bot("sets", BY_SET_ORDER)]
    league = organiser.league(bots=bots, format="gauntlet", challengers="tactician")
    organiser.arena("run", league)
    other("-m", "arena", "run", league, "--name", "other")
    assert organiser.export("other") == organiser.export()


def test_a_league_of_house_bots_resumes_after_their_code_has_changed(organiser):
    keys = {"bots": ["random", "greedy", "tactician", HASTY], "players": 4, "games": "four-armies"}
    keys["options"] = BRIEF
    first = organiser.play(deals=1, **keys)
    site = organiser.copy_arena()
    (site / "arena_bots/newcomer.py").write_text("")
    with (site / "arena_bots/uniform.py").open("a") as source:
        source.write("Uniform.start = lambda self, view: print('upgraded')")
    assert organiser.play(deals=2, **keys)[:4] == first
    assert "upgraded" in organiser.arena("show", "random", "--log").stdout
