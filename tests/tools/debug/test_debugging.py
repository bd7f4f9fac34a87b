"""Notes, `debug`, and what `versus` keeps."""

import re
import sys

import pytest

from arena.referee.note_collector import MAX_CHARACTERS_PER_GAME
from arena.store.reader import reading
from tests.cli.test_error_advice import offered
from tests.organiser import BRIEF, Organiser, bot_source
from tests.referee.test_command import PROGRAM

TALKS = """
move = self.rng.choice(view.legal_moves)
self.note(f"chose {move}\\x1b[2J", win=0.5, best=move)
print("said", move, end="")
os.write(2, f" and wrote {move}".encode())
return move
"""
GREETS = "def start(self, view): print('hello')\ndef finish(self, view): self.note('bye')"


def stored(organiser, number=1, stem="league"):
    with reading(organiser.folder / "results" / stem) as store:
        return store.game(number)


@pytest.fixture(scope="module")
def talkers(tmp_path_factory):
    organiser = Organiser(tmp_path_factory.mktemp("talkers"))
    says = 'move = reply["move"]; print("said", move, file=sys.stderr); reply["note"] = {"text": move, "win": 1}'
    organiser.files({"program.txt": PROGRAM % says})
    bots = [
        organiser.bot("talker", TALKS, body=GREETS),
        {"name": "program", "command": [sys.executable, "program.txt"]},
    ]
    organiser.games = organiser.play(bots=bots, games="four-armies", deals=1, options=BRIEF)
    return organiser


def test_notes_and_prints_are_tied_to_their_decision_and_stay_out_of_the_export(talkers):
    game, moves = stored(talkers, 2), talkers.games[1]["moves"]
    assert [(note.decision, note.text) for note in (game.notes[0], game.notes[-1])] == [
        (-1, "hello"),
        (len(moves), "bye"),
    ]
    assert [note.decision for note in game.notes[1:-1]] == [number for number in range(len(moves)) for _ in "ab"]
    assert all(moves[note.decision] in note.text for note in game.notes[1:-1])
    assert game.notes[1].values == {"win": 0.5, "best": moves[0]}
    assert "chose" not in str(talkers.games) + talkers.log("talker")


def test_a_replay_shows_them_there_as_text_and_from_one_seat_only_its_own(talkers):
    whole, move = talkers.arena("replay", "league", 2).stdout, talkers.games[1]["moves"][0]
    told = f"decision 0: {move} talker notes: chose {move}\\x1b[2J win=0.5 best={move} talker prints: said {move}"
    assert told in " ".join(whole.split())
    own = talkers.arena("replay", "league", 2, "--seat", 1).stdout
    assert set(re.findall(r"(\w+) (?:notes|prints):", own)) == {"program"}


def test_play_shows_a_note_before_the_move_that_it_is_about(talkers):
    talkers.files({"typed": "1\n" * 30})
    with (talkers.folder / "typed").open() as typed:
        told = talkers.arena("play", "four-armies", "talker.py", "--option", "max_rounds=2", stdin=typed).stdout
    assert re.search(
        r"talker notes: chose attack (\w).+ 0.*\n.*talker prints.*\n.*talker attacks Human, and lays the \1", told
    )
    assert told.index("talker notes: bye") < told.index("Result")


def test_notes_are_capped_for_each_game_and_odd_ones_are_no_fault(organiser):
    odd = (
        "self.note(None, a=float('nan'), b=10**999, c=[1], d='\\ud800'); os.write(1, b'\\x1e[1, 2]\\n\\x1e[[[\\n')"
    )
    assert (
        organiser.faults(organiser.bot("flood", f"{odd}; [self.note('x' * 9999) for _ in range(99)]"), deals=2)
        == []
    )
    for number in (1, 3):
        *notes, last = stored(organiser, number).notes
        assert MAX_CHARACTERS_PER_GAME * 0.9 < sum(len(note.text) for note in notes) <= MAX_CHARACTERS_PER_GAME
        assert "the rest is cut" in last.text
    assert "a=nan" in organiser.arena("replay", 1).stdout


def test_a_note_outlasts_a_crash_and_a_silent_bot_has_none(organiser):
    organiser.faults(organiser.bot("frail", "self.note('last words'); os._exit(3)"), organiser.bot("silent"))
    assert [note.text for note in stored(organiser).notes] == ["last words"]
    assert stored(organiser, 6).notes == ()


MOODY = "self.note(mood=(mood := self.rng.random())); assert mood > 0.1, mood"


@pytest.mark.parametrize("players", [2, 3])
def test_versus_offers_a_command_that_meets_its_first_fault_again(organiser, players):
    match = [
        "versus",
        organiser.bot("moody", MOODY),
        "random",
        "--deals",
        2,
        "--seed",
        1,
        "--players",
        players,
        "--no-luck",
    ]
    ran = organiser.arena(*match, "--results", "my results")
    again = organiser.start(*offered(ran, "arena debug")[1:]).communicate()[1]
    assert re.search("AssertionError: .*", ran.stdout)[0] in again


def test_debug_stops_at_a_chosen_decision_with_its_breakpoint_and_takes_fixed_code(organiser):
    organiser.faults(organiser.bot("mine", "self.note(seen=len(view.history))"))
    notes = stored(organiser).notes
    organiser.files({"new/other.py": bot_source("breakpoint()"), "typed": "p len(view.history) * 1000\nc\n"})
    command = ["debug", "league", 1, "--bot", "new/other.py", "--decision", notes[2].decision]
    assert "or with --seat" in organiser.arena(*command, status=2).stderr
    with (organiser.folder / "typed").open() as typed:
        ran = organiser.arena(*command, "--seat", 0, stdin=typed)
    assert re.findall(r"\(Pdb\) (\d+)", ran.stdout) == [f"{notes[2].values['seen'] * 1000:.0f}"]
    assert "not the same code" in ran.stderr and "goes on with" not in ran.stdout
    assert "No exception" in organiser.arena("debug", "league", 1, "--bot", "mine").stdout
    assert (
        "Its nearest decisions are"
        in organiser.arena("debug", "league", 1, "--bot", "mine", "--decision", 1, status=2).stderr
    )
    (organiser.folder / "mine.py").unlink()
    assert "Give --bot its path" in organiser.arena("debug", "league", 1, "--bot", "mine", status=2).stderr


def test_debug_is_for_python_bots(talkers):
    assert "Print to stderr" in talkers.arena("debug", "league", 1, "--bot", "program", status=2).stderr


def test_the_last_match_is_replaced_and_never_takes_a_leagues_place(organiser):
    organiser.faults("greedy")
    for deals in (2, 1):
        organiser.arena("versus", "random", "greedy", "--deals", deals, "--game", "four-armies", "--no-luck")
        assert len(organiser.export("last-versus")) == 2 * deals
    assert organiser.arena("leaderboard").stdout.startswith("league:")
    organiser.arena("run", "league.toml", "--name", "last-versus", "--results", "other")
    organiser.arena("versus", "random", "tactician", "--deals", 1, "--no-luck", "--results", "other")
    assert "greedy" in organiser.arena("leaderboard", "last-versus", "--results", "other").stdout


def test_versus_takes_a_table_size_and_options_and_gives_a_status(organiser):
    match = [
        "--players",
        3,
        "--option",
        "max_turns=60",
        "--option",
        "damage=margin",
        "--seed",
        1,
        "--require",
        "better",
        "--no-luck",
    ]
    result = organiser.json("versus", "greedy", "random", *match)
    assert (result["verdict"], result["games"] % 3, set(result["faults"])) == ("better", 0, {"greedy", "random"})
    games = organiser.export("last-versus")
    assert max(game["figures"].get("turns", 0) for game in games) == 60 and len(games) == result["games"]
    assert "the verdict is worse" in organiser.arena("versus", "random", "greedy", *match, status=1).stderr
    assert (
        'Did you mean "damage"?'
        in organiser.arena("versus", "random", "greedy", "--option", "damag=1", status=2).stderr
    )


def test_check_takes_options_and_its_command_keeps_them(organiser):
    bot = organiser.bot("narrow", "assert view.options.get('damage') != 'margin'")
    ran = organiser.arena(
        "check", bot, "--players", 2, "--option", "damage=margin", "--option", "max_turns=9", status=1
    )
    assert "AssertionError" in organiser.arena(*offered(ran, "arena check")[1:], status=1).stderr
