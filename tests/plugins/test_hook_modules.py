"""A bot may be a module of hook implementations."""

import pytest

from tests.organiser import BRIEF

FIRST = """
from arena import hookimpl

class First:
    def __init__(self, index): self.index = index
    def choose(self, view): return view.legal_moves[self.index]

@hookimpl
def arena_new_bot(settings):
    return First(settings.get("index", 0))
"""


def test_an_entry_point_may_name_a_module_of_hooks(organiser):
    organiser.hooks("arena.bots", "first", FIRST + "@hookimpl\ndef arena_games(): return ['4 Armies']")
    assert [row["games"] for row in organiser.json("bots") if row["name"] == "first"] == [["four-armies"]]
    last = {"name": "last", "bot": "first", "settings": {"index": -1}}
    games = organiser.play(bots=["first", last], games="four-armies", options=BRIEF)
    assert {(game["seats"][0], game["moves"][0]) for game in games} == {
        ("first", "choose hearts"),
        ("last", "choose clubs"),
    }
    assert not any(game["faults"] for game in games)


def test_a_loose_file_may_be_one_and_plays_the_released_games(organiser):
    (organiser.folder / "first.py").write_text(FIRST)
    games = organiser.play(bots=["first.py", "random"], options=BRIEF)
    assert {(game["game"], bool(game["faults"])) for game in games} == {(game, False) for game in BRIEF}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (FIRST.replace("@hookimpl", ""), "marked with @arena.hookimpl"),
        (FIRST + "@hookimpl\ndef arena_gmaes(): ...", "unknown hook 'arena_gmaes'"),
        (FIRST.replace("return First", "First"), "Return an object with a method choose"),
    ],
)
def test_a_mistake_in_the_hooks_is_named(organiser, source, words):
    organiser.hooks("arena.bots", "first", source)
    assert words in organiser.arena("check", "first", "--players", 2, "--deals", 1, status=1).stdout
