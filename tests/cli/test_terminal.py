"""In a real pseudo-terminal."""

import re

import pexpect
import pytest

from tests.runs import ARENA


def spawn(organiser, *arguments, **variables):
    env = {**organiser.env, "TERM": "xterm-256color", **variables}
    options = {"cwd": organiser.folder, "env": env, "encoding": "utf-8", "timeout": 120, "dimensions": (24, 80)}
    terminal = pexpect.spawn(ARENA, list(map(str, arguments)), **options)
    terminal.delaybeforesend = None
    return terminal


def status(terminal):
    terminal.expect(pexpect.EOF)
    terminal.close()
    return terminal.exitstatus


@pytest.mark.parametrize("arguments", [["four-armies"], ["reinforcements", "greedy", "random", "--seat", 1]])
def test_a_person_plays_a_whole_game_and_a_mistyped_move_asks_again(organiser, arguments):
    terminal = spawn(organiser, "play", *arguments, "--seed", 1)
    for typo in ("atack", "0", "999"):
        terminal.expect("Your move")
        terminal.sendline(typo)
        terminal.expect("is not a legal move")
    while terminal.expect(["Your move", "Result: 1."]) == 0:
        terminal.sendline("1")
    assert status(terminal) == 0


def test_a_move_can_be_typed_in_any_case_and_ctrl_d_leaves(organiser):
    terminal = spawn(organiser, "play", "4 armies")
    terminal.expect("Your move")
    terminal.sendline("Choose Spades")
    terminal.expect("Human takes the army of Spades")
    terminal.expect("Your move")
    terminal.sendeof()
    assert status(terminal) == 0


def test_a_replay_steps(played):
    terminal = spawn(played, "replay", "league", 1, "--step")
    for decision in range(3):
        terminal.expect("Enter for the next move")
        terminal.sendline("")
        terminal.expect(f"decision {decision}:")
    terminal.sendline("q")
    assert status(terminal) == 0


def test_a_run_has_a_live_bar_and_ctrl_c_stops_it_cleanly(organiser):
    terminal = spawn(organiser, "run", organiser.league(deals=100_000))
    terminal.expect(r"━.*/400,000 games, [\d,.]+ a second, .* left")
    terminal.sendintr()
    assert status(terminal) == 130
    assert "resumes" in terminal.before
    assert "Traceback" not in terminal.before


def test_breakpoint_works_under_debug(organiser):
    terminal = spawn(organiser, "check", organiser.bot("curious", "breakpoint()"), "--debug")
    terminal.expect(r"\(Pdb\)")
    terminal.sendline("p view.game")
    terminal.expect("'four-armies'")
    terminal.close(force=True)


def test_no_color_is_obeyed(played):
    colours = [
        bool(re.search(r"\x1b\[(\d+;)*3\d", spawn(played, "leaderboard", **v).read()))
        for v in ({}, {"NO_COLOR": "1"})
    ]
    assert colours == [True, False]
