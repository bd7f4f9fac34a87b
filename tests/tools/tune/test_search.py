"""`arena tune`."""

import re
import shlex
import signal

import pytest

from arena.engine.game import identifying_options
from arena.errors import InputError
from arena.plugins.games import get_game
from arena.tools.tune import space
from arena.tools.tune.space import Range
from tests.organiser import wait_until

SPOILT = """
from arena_bots.greedy import Greedy

class Spoilt(Greedy):
    def choose(self, view):
        slips = self.rng.random() < self.settings.get("slips", 0.9)
        return self.rng.choice(view.legal_moves) if slips else super().choose(view)
"""
QUICK = ["tune", "spoilt.py", "--against", "greedy", "--game", "reinforcements", "--seed", 1, "--workers", 1]


@pytest.fixture
def author(organiser):
    organiser.files({"spoilt.py": SPOILT})
    return organiser


def test_a_search_that_is_stopped_carries_on_to_the_same_end(author):
    search = [*QUICK, "--vary", "slips=0:1.0", "--trials", 11, "--deals", 1, "--no-luck"]
    whole = author.json(*search, "--results", "whole")
    with author.start(*search) as run:
        wait_until(lambda: any("slips" in path.read_text() for path in author.folder.glob("results/*.json")))
        run.send_signal(signal.SIGINT)
        assert "The same command resumes" in run.communicate()[1]
    assert author.json(*search) == whole

    (saved,) = author.folder.glob("results/*.json")
    saved.write_text(saved.read_text()[:40])
    assert "move it away" in " ".join(author.arena(*search, status=2).stderr.split())


def test_a_search_from_before_an_option_existed_keeps_its_key():
    game = get_game("reinforcements")
    tied, ranked = (identifying_options(game.setup(2, {"survivors": each})) for each in ("tied", "ranked"))
    assert "survivors" not in tied and ranked == tied | {"survivors": "ranked"}


def test_a_setting_that_the_bot_never_reads_gives_no_gain_and_says_so(author):
    ran = author.arena(*QUICK, "--vary", "slipps=1,2,3", "--deals", 1, "--no-luck")
    assert "the best of 3 trials" in ran.stdout and "No gain is confirmed" in ran.stdout
    assert "Does the bot read slipps" in ran.stderr


def test_settings_that_crash_the_bot_are_reported_with_a_command_that_shows_why(author):
    said = author.arena(*QUICK, "--vary", "slips=few,many", "--deals", 1, "--no-luck").stderr
    assert "with 2 of the settings" in said and "Does the bot read" not in said
    assert "TypeError" in author.arena(*shlex.split(said.splitlines()[-1])[1:], "--players", 2, status=1).stdout


def test_minutes_bound_a_search_and_a_changed_bot_starts_anew(author):
    search = [*QUICK, "--vary", "slips=0:1.0", "--deals", 1, "--no-luck", "--minutes", 1e-6]
    assert "Give minutes above 0" in author.arena(*search[:-1], 0, status=2).stderr
    assert len(author.json(*search)["trials"]) == 1
    author.files({"spoilt.py": SPOILT + "# Mended."})
    assert "Resuming" not in author.arena(*search).stderr
    author.files({"spoilt.py": "import nothing_like_this"})
    assert "Try each with `arena check`" in author.arena(*search, status=1).stderr


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a=1:9", Range(1, 9, False)),
        (" a = -.5 : 1e3 ", Range(-0.5, 1000.0, False)),
        ("a=0.001:10:LOG", Range(0.001, 10, True)),
        ("a=bold, calm,3", ["bold", "calm", 3]),
        ("a=[true,false]", [True, False]),
        ("a='x:y','p,q'", ["x:y", "p,q"]),
        ("a=[1,2],[3]", [[1, 2], [3]]),
    ],
)
def test_a_range_or_a_list_is_read_as_people_type_it(typed, meant):
    assert repr(space.parse_space([typed])) == repr({"a": meant})


@pytest.mark.parametrize(
    ("wrong", "words", "fixed"),
    [
        ([], "give --vary once", ["a=1:2"]),
        (["a"], "no values", ["a=1,2"]),
        (["a=3"], "nothing to search", ["a=3,4"]),
        (["a=0,5:1,5"], "is not a number", ["a=0.5:1.5"]),
        (["a=0:nan"], "is not a number", ["a=0:1"]),
        (["a=1:3,b=1:3"], "a --vary of its own", ["a=1:3", "b=1:3"]),
        (["a=2:1"], "Swap them", ["a=1:2"]),
        (["a=0:1:log"], "leave out :log", ["a=0:1"]),
        (["a=0:10:2"], "only log may follow", ["a=0:10"]),
        (["a=1:2", "a=1:3"], "Keep only one", ["a=1:3"]),
    ],
)
def test_a_wrong_range_is_reported_with_advice(wrong, words, fixed):
    with pytest.raises(InputError, match=re.escape(words)):
        space.parse_space(wrong)
    assert space.parse_space(fixed)
