import re
import shlex
import subprocess
import sys

import pytest

from tests.organiser import ROOT
from tests.runs import ARENA


def test_check_passes_a_good_bot_at_every_table(organiser):
    report = organiser.arena("check", "greedy").stdout
    assert len(re.findall(r"(four-armies|reinforcements) +[234] +\d+ +yes .* MB +yes", report)) == 6
    assert "PASSED" in report


@pytest.mark.installs
def test_check_takes_a_project_folder(organiser):
    subprocess.run(["cp", "-r", ROOT / "bots/cardbot-coin", organiser.folder], check=True)
    assert "PASSED: coin" in organiser.arena("check", "cardbot-coin", "--players", 2).stdout


def test_a_failure_shows_its_traceback_and_a_command_that_reproduces_it(organiser):
    organiser.bot("my bot", "assert view.players < 4 or self.rng.random() > 0.05, self.rng.random()")
    report = organiser.arena("check", "my bot.py", status=1).stdout
    (error,) = re.findall("AssertionError: .*", report)
    assert "at 4 seats" in report
    assert error in organiser.arena(*shlex.split(report.splitlines()[-1])[1:], status=1).stderr


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ({"choose": "return view.legal_moves[os.urandom(1)[0] % 2]"}, "equal seeds gave different moves"),
        ({"top": "import nothing_like_this"}, "does not load"),
        ({"top": "class Other(Bot): pass"}, "must define one subclass"),
        ({"body": "games = ['chess']"}, 'no game is named "chess"'),
        ({"choose": "open(os.path.dirname(__file__) + '/league.toml')"}, "--read PATH"),
    ],
)
def test_check_fails_a_bad_bot(organiser, source, words):
    organiser.league()
    assert words in organiser.arena("check", organiser.bot("bad", **source), "--players", 2, status=1).stdout


def test_check_tells_of_a_fault_in_finish(organiser):
    bot = organiser.bot("learner", body="def finish(self, view): raise RuntimeError('unlearnt')")
    assert "RuntimeError: unlearnt" in organiser.arena("check", bot, "--players", 2, "--deals", 1).stdout


def test_check_fails_a_bot_that_goes_by_addresses(organiser):
    if len({subprocess.check_output([sys.executable, "-c", "print(id(print))"]) for _ in range(3)}) == 1:
        pytest.skip("this system gives every process the same addresses")
    bot = organiser.bot("bad", "self.rng.seed(id(print))")
    assert "equal seeds gave different" in organiser.arena("check", bot, "--players", 2, status=1, cold=True).stdout


@pytest.mark.parametrize(
    "classes",
    [
        "class Base(Bot): broken\nclass Mine(Base): sound",
        "class Base(Bot): broken\nclass Middle(Base): broken\nclass Mine(Middle): sound\nAlias = Mine",
        "class Mine(Bot): sound\nclass _Opponent(Mine): broken\nclass _Other(Bot): broken",
        "from arena_bots.greedy import Greedy\nclass Mine(Greedy): sound",
    ],
)
def test_a_file_plays_its_most_derived_class_and_check_names_it(organiser, classes):
    source = classes.replace("broken", "choose = None").replace("sound", "choose = lambda _, v: v.legal_moves[0]")
    (organiser.folder / "mine.py").write_text(f"from arena import Bot\n{source}")
    report = organiser.arena("check", "mine.py", "--players", 2, "--game", "four-armies").stdout
    assert "mine (class Mine) loads" in report


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [("greedy", "random", "better"), ("broken.py", "random", "worse"), ("random", "random", "level")],
)
def test_versus_stops_with_a_verdict(organiser, first, second, verdict):
    organiser.bot("broken", "1 / 0")
    summary = organiser.json("versus", first, second, "--no-luck")
    assert (summary["verdict"], summary["games"] < 500) == (verdict, True)
    assert 0 <= summary["low"] <= summary["score"] <= summary["high"] <= 1
    assert summary["wins"] + summary["draws"] + summary["losses"] == summary["games"]
    assert len(organiser.export("last-versus")) == summary["games"]


def test_versus_takes_settings_and_can_keep_its_games(organiser):
    bot = organiser.bot("tuned", "assert self.settings == {'depth': 2, 'style': 'bold'}")
    report = organiser.arena(
        "versus", f"{bot}:depth=2,style=bold", "greedy", "--deals", 30, "--seed", 1, "--save", "trial", "--no-luck"
    )
    assert "is worse than greedy" in report.stdout
    assert [game["faults"] for game in organiser.export("trial")] == [[]] * 120


@pytest.mark.parametrize("name", ["../up", "봇", "random", "arena", ""])
def test_new_refuses_a_name_that_would_not_work(organiser, name):
    organiser.arena("new", name, status=2)
    assert list(organiser.folder.iterdir()) == []


def test_new_overwrites_nothing(organiser):
    organiser.arena("new", "My Bot")
    assert "exists already" in organiser.arena("new", "my-bot", status=2).stderr


def test_every_command_has_help(organiser):
    commands = re.findall(r"^  (\w+)  +\S", organiser.arena("--help").stdout.partition("For bot authors:")[2], re.M)
    assert len(commands) == 24
    for command in commands:
        assert re.match(rf"Usage: arena {command} .*\n\n  [A-Z].*\.\n", organiser.arena(command, "--help").stdout)


@pytest.mark.parametrize(
    ("typed", "offered"), [("lead", "leaderboard"), ("check gre", "greedy"), ("export l", "league")]
)
def test_the_shell_completes_commands_bots_and_leagues(played, typed, offered):
    asking = {
        "_ARENA_COMPLETE": "complete_bash",
        "COMP_WORDS": f"arena {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    answer = subprocess.run([ARENA], cwd=played.folder, env=played.env | asking, capture_output=True, text=True)
    assert answer.stdout.split() == [offered]


@pytest.mark.long
def test_mypy_accepts_a_new_plugin_and_finds_a_beginners_mistakes(organiser):
    organiser.arena("new", "typed")
    mistakes = """\
        from arena import AnyView

        def look(view: AnyView) -> None:
            print(view.armies)
            if view.game == "four-armies":
                print(view.armies, max(view.hand).value, view.history[0].roll)
                print(view.phase == "atack")
            else:
                print(view.kingdoms)
    """
    organiser.files({"mistakes.py": mistakes})
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "--cache-dir", "cache"]
    checked = subprocess.run(
        [*command, "cardbot-typed/cardbot_typed", "mistakes.py"],
        cwd=organiser.folder,
        env=organiser.env | {"MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert re.findall(r"^(.*): error", checked.stdout, re.M) == ["mistakes.py:4", "mistakes.py:7"], checked.stdout


def test_show_finds_a_bot_that_played_only_in_the_last_match(organiser):
    organiser.play(games="four-armies", deals=1)
    organiser.arena("versus", organiser.bot("mine"), "random", "--game", "four-armies", "--deals", 1, "--no-luck")
    assert organiser.arena("show", "mine").stdout.startswith("mine in last-versus")
    assert organiser.arena("show", "random").stdout.startswith("random in league")
    assert "no bot in league" in organiser.arena("show", "nobody", status=2).stderr
