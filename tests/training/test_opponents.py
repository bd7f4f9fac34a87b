"""The bots that a learner can train against."""

import os
import sys
import zipfile
from types import ModuleType

import pytest

import arena
from arena.training import gym_env
from tests.organiser import bot_source


class Picker(arena.Bot):
    def choose(self, view):
        return view.legal_moves[self.settings.get("place", 0)]


def suits_chosen_by(opponents, games=1):
    """The learner has seat 1 in each of these games, so the opponent has chosen a suit."""
    env, suits = gym_env("four-armies", opponents=opponents), []
    for seed in range(1, 2 * games, 2):
        env.reset(seed=seed)
        suits.append(env.view().armies[0].suit)
    return suits


def test_an_opponent_is_a_name_a_class_an_instance_or_a_file_with_settings(tmp_path):
    (tmp_path / "picker.py").write_text(bot_source("return view.legal_moves[self.settings.get('place', 0)]"))
    given = [
        "greedy",
        Picker,
        Picker.by_hand({"place": 1}),
        tmp_path / "picker.py",
        f"{tmp_path}/picker.py:place=2",
    ]
    assert [suits_chosen_by(bot)[0] for bot in given] == ["clubs", "hearts", "spades", "hearts", "diamonds"]


def test_each_game_draws_from_the_list():
    assert set(suits_chosen_by([Picker, "greedy"], games=12)) == {"hearts", "clubs"}


@pytest.mark.parametrize("imports_late", [False, True])
def test_two_versions_of_a_bot_keep_their_own_modules_and_files(tmp_path, monkeypatch, imports_late):
    importing, choice = (
        "from helpers.own import PLACE",
        "return view.legal_moves[PLACE + int(open('more.txt').read())]",
    )
    source = bot_source(f"{importing}\n{choice}") if imports_late else bot_source(choice, top=importing)
    for place in (0, 1):
        with zipfile.ZipFile(tmp_path / f"v{place}.zip", "w") as archive:
            for name, text in {
                "bot.py": source,
                "helpers/__init__.py": "",
                "helpers/own.py": f"PLACE = {place}",
                "more.txt": str(place),
            }.items():
                archive.writestr(name, text)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setitem(sys.modules, "helpers", own := ModuleType("helpers"))
    before = os.getcwd(), sys.path.copy(), sys.argv
    assert set(suits_chosen_by([tmp_path / "v0.zip", tmp_path / "v1.zip"], games=12)) == {"hearts", "diamonds"}
    assert sys.modules["helpers"] is own and (os.getcwd(), sys.path, sys.argv) == before


def test_an_opponent_hears_of_the_start_and_the_end_of_a_game():
    heard = []

    class Listener(Picker):
        def start(self, view):
            heard.append(view.seat)

        def finish(self, view):
            heard.append(view.ranks)

    env = gym_env("four-armies", opponents=Listener)
    env.reset(seed=0)
    env.step(100)
    assert heard == [1, None]


def test_an_opponents_illegal_move_is_not_blamed_on_the_learner():
    class Cheat(arena.Bot):
        def choose(self, view):
            return "defend KH"

    with pytest.raises(arena.IllegalMove, match="the opponent Cheat made an illegal move"):
        suits_chosen_by(Cheat)


def test_a_bot_that_cannot_play_here_is_refused():
    other_game = type("Other", (Picker,), {"games": ["reinforcements"]})
    for bot, words in (
        (other_game, "does not play four-armies"),
        (f"{sys.executable} -c pass", "not a Python bot"),
    ):
        with pytest.raises(ValueError, match=words):
            gym_env("four-armies", opponents=bot)
