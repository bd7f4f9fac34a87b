import json
import re
import sys

import pytest

from arena import Bot, Limits, new_game
from tests.organiser import BRIEF
from tests.referee.test_command import PROGRAM

BURN = """
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""


def test_time_left_falls_with_thought_and_not_with_sleep_and_can_be_spent(organiser):
    choose = """
        first = self.time_left(); time.sleep(0.03); rested = self.time_left(); burn(0.02)
        assert 0.09 < rested <= first <= 0.1 and self.time_left() < rested - 0.019
        while self.time_left(): pass
    """
    bot = organiser.bot("careful", choose, BURN)
    assert organiser.faults(bot, limits={"move_seconds": 0.1}, options={"four-armies": {"max_rounds": 1}}) == []


@pytest.mark.parametrize("spend", ["burn(0.04)", "time.sleep(0.04)", "time.sleep(30)"])
def test_the_bank_is_for_one_game_and_counts_waiting(organiser, spend):
    bot = organiser.bot("spender", f"print(self.time_left()); {spend}", BURN)
    faults = organiser.faults(bot, deals=2, limits={"game_seconds": 0.1, "move_seconds": 60})
    assert faults == ["used more than 0.1 s in one game, waiting included"] * 4
    left = list(map(float, re.findall(r"^0\.\d+$", organiser.log("spender"), re.M)))
    assert sum(seconds > 0.085 for seconds in left) >= 4 and max(left) < 0.1


def test_a_bot_that_keeps_within_its_bank_plays_and_a_resume_keeps_to_the_bank(organiser):
    assert (
        organiser.faults(organiser.bot("thrifty", "burn(self.time_left() / 4)", BURN), limits={"game_seconds": 0.3})
        == []
    )
    changed = organiser.league(bots=["random", "thrifty.py"], games="four-armies", deals=1, options=BRIEF)
    assert "limits.game_seconds was 0.3" in organiser.arena("run", changed, status=2).stderr


def test_a_command_is_reported_its_time_and_what_is_unseen(organiser):
    line = 'print(json.dumps([message["time_left"], message["view"]["unseen"]]), file=sys.stderr); sys.exit()'
    organiser.files({"program.txt": PROGRAM % line})
    bot = {"name": "program", "command": [sys.executable, "program.txt"]}
    organiser.faults(bot, games="reinforcements", limits={"game_seconds": 0.7})
    time_left, unseen = json.loads(organiser.log("program").splitlines()[0])
    assert (time_left, len(unseen), unseen[0][:4]) == (0.7, 73, "red-")


NOISE = "return view.legal_moves[os.urandom(1)[0] % len(view.legal_moves)]"


@pytest.mark.parametrize(
    ("choose", "passes"),
    [
        ("burn(0.001)", True),
        ("self.time_left()", True),
        ("import datetime; [datetime.datetime.now() for _ in range(3)]", True),
        ("began = time.time(); sum(range(10**5)); time.time() - began", False),
    ],
)
def test_check_passes_a_bot_that_does_not_repeat_only_if_it_watches_the_clock(organiser, choose, passes):
    said = organiser.check(organiser.bot("anytime", f"{choose}; {NOISE}", BURN), status=int(not passes))
    assert ("will not repeat" in said, "different moves" in said) == (passes, not passes)


@pytest.mark.parametrize(("seconds", "status"), [(0.04, 0), (0, 1)])
def test_check_believes_a_program_that_takes_its_time(organiser, seconds, status):
    line = 'moves = message["view"]["legal_moves"]; '
    line += f'import random, time; time.sleep({seconds}); reply["move"] = random.choice(moves)'
    organiser.files({"program.txt": PROGRAM % line})
    organiser.check(f"{sys.executable} program.txt", "--option", "max_rounds=6", status=status)


class Spender(Bot):
    def __init__(self):
        self.depth = self.settings.get("depth")

    def choose(self, view):
        self.note("thinking", began=self.time_left())
        self.first = self.time_left()
        while self.time_left():
            pass
        return self.rng.choice(view.legal_moves)


def test_a_bot_made_by_hand_has_its_settings_its_seed_and_a_clock_for_each_move():
    view = new_game("reinforcements", seed=1).view(0)
    one, other = (Spender.by_hand({"depth": 3}, seed=1, limits=Limits(move_seconds=0.02)) for _ in range(2))
    assert [one.choose(view) for _ in range(3)] == [other.choose(view) for _ in range(3)]
    assert one.depth == 3 and 0 < one.first < 0.02


def test_debugging_keeps_the_bank(organiser):
    bot = organiser.bot("thrifty", "assert self.time_left() <= 0.2")
    assert "No exception" in organiser.check(bot, "--debug", "--game-seconds", 0.2)
