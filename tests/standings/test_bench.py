"""A broken bot costs the league little, and is judged by no accident of names or of the organiser's."""

import signal
from collections import Counter

import pytest

from arena.store.reader import reading
from tests.organiser import BRIEF, wait_until

KEYS = {"games": "four-armies", "options": BRIEF}
NEEDS_A_VARIABLE = {"at import": {"top": "os.environ['KEY']"}, "in choose": {"choose": "os.environ['KEY']"}}


def benched(games):
    return [game for game in games if any("benched" in fault["detail"] for fault in game["faults"])]


@pytest.mark.parametrize(("name", "players"), [("aaa", 2), ("zzz", 2), ("aaa", 3)])
def test_a_bot_that_faults_against_one_opponent_still_meets_the_others(organiser, name, players):
    takes = "if view.phase == 'draft': return {}(view.legal_moves, key=lambda move: move.suit == 'spades')"
    allergic = organiser.bot("good", takes.format("min") + "\nassert 'spades' not in [a.suit for a in view.armies]")
    others = [{"name": f"h{number}", "file": organiser.bot("plain", takes.format("min"))} for number in range(3)]
    bots = [allergic, {"name": name, "file": organiser.bot("spades", takes.format("max"))}, *others]
    games = organiser.play(bots=bots, players=players, format="gauntlet", challengers="good", deals=21, **KEYS)
    assert benched(games)
    assert all(bool(game["faults"]) == (name in game["seats"]) for game in games)
    assert {2: "benched at 1 of 4 tables", 3: "benched at 3 of 6 tables"}[players] in organiser.ran.stdout


def test_a_bot_that_always_runs_out_of_time_is_benched_sooner(organiser):
    bots = ["random", organiser.bot("loops", "while view.phase != 'draft': pass")]
    games = organiser.play(bots=bots, deals=25, limits={"move_seconds": 0.05}, **KEYS)
    assert (len(games), len(benched(games))) == (50, 44)


def test_a_bot_that_never_moves_in_time_is_benched_at_every_table(organiser):
    bots = [organiser.bot("loops", "while True: pass"), "random", "greedy", "tactician"]
    keys = {"format": "gauntlet", "challengers": "loops", "limits": {"move_seconds": 0.05}}
    games = organiser.play(bots=bots, deals=1, players=3, **keys, **KEYS)
    assert (len(games), len(benched(games))) == (9, 6)


def test_a_bot_that_cannot_start_is_benched_at_every_table(organiser):
    bots = [organiser.bot("broken", top="1 / 0"), "random", "greedy", "tactician"]
    games = organiser.play(bots=bots, deals=5, format="gauntlet", challengers="broken", **KEYS)
    assert (len(games), len(benched(games))) == (30, 20)


@pytest.mark.parametrize("where", NEEDS_A_VARIABLE)
def test_a_bot_benched_by_the_organisers_slip_plays_when_the_league_goes_on(organiser, where):
    bots = ["random", {"file": organiser.bot("needy", **NEEDS_A_VARIABLE[where]), "env": "KEY"}]
    first = organiser.play(bots=bots, deals=12, **KEYS)
    assert benched(first)
    organiser.env["KEY"] = "set"
    assert organiser.play(bots=bots, deals=12, **KEYS) == first
    assert "forfeits stand. Raise deals" in organiser.ran.stderr
    assert "; benched" in organiser.ran.stdout
    second = organiser.play(bots=bots, deals=15, **KEYS)
    assert (second[:24], [game["faults"] for game in second[24:]]) == (first, [[]] * 6)
    assert "new chance: needy" in organiser.ran.stderr
    assert "benched" not in organiser.ran.stdout


@pytest.mark.parametrize("fixed", [True, False])
def test_a_stopped_run_pardons_a_bot_only_if_something_has_changed(organiser, fixed):
    bots = ["random", {"file": organiser.bot("needy", "os.environ['KEY']"), "env": "KEY"}]
    league = organiser.league(bots=bots, deals=10**6, **KEYS)
    counts = [40]
    for _ in range(2):
        run = organiser.start("run", league, "--workers", 1)
        wait_until(lambda: organiser.stored() > counts[-1])
        run.send_signal(signal.SIGKILL)
        run.communicate()
        counts.append(organiser.stored())
        organiser.env |= {"KEY": "set"} if fixed else {}
    later = organiser.export()[counts[1] :]
    assert [game for game in later if game["faults"]] == benched(later) == ([] if fixed else later)


def test_a_bot_that_loads_at_last_plays_only_its_own_games(organiser):
    bots = [
        "random",
        "greedy",
        {"file": organiser.bot("needy", top="os.environ['KEY']", body="games = ['4 Armies']")},
    ]
    bots[2]["env"] = "KEY"
    first = organiser.play(bots=bots, deals=1, options=BRIEF)
    organiser.env["KEY"] = "set"
    later = organiser.play(bots=bots, deals=2, options=BRIEF)[len(first) :]
    assert Counter(game["game"] for game in later if "needy" in game["seats"]) == {"four-armies": 4}


def test_a_fixed_bot_is_not_made_to_play_a_game_that_it_was_entered_for_in_error(organiser):
    needy = organiser.bot(
        "needy", "assert view.game in self.games", "os.environ['KEY']", "games = ['reinforcements']"
    )
    league = organiser.league(bots=["random", {"file": needy, "env": "KEY"}], deals=10**6, options=BRIEF)
    counts = [0]
    for _ in range(2):
        run = organiser.start("run", league, "--workers", 1)
        wait_until(lambda: organiser.stored() > counts[-1] + 500)
        run.kill()
        run.communicate()
        counts.append(organiser.stored())
        organiser.env["KEY"] = "set"
    with reading(organiser.folder / "results/league") as store:
        kinds = {(game.game, *(fault.kind for fault in game.faults)) for game in store.games()}
    assert kinds == {("four-armies", "no-start"), ("reinforcements", "no-start"), ("reinforcements",)}


def test_a_finished_league_that_goes_on_tries_a_benched_bot_again(organiser):
    (organiser.folder / "data").mkdir()
    needy = {"file": organiser.bot("needy", f"open('{organiser.folder}/data/weights')"), "read": "data"}
    assert benched(organiser.play(bots=["random", needy], deals=12, **KEYS))
    (organiser.folder / "data/weights").touch()
    assert [game["faults"] for game in organiser.play(bots=["random", needy], deals=13, **KEYS)[24:]] == [[], []]


def test_a_settled_ladder_takes_a_fixed_bot_for_a_newcomer(organiser):
    needy = {"file": organiser.bot("needy", top="os.environ['KEY']"), "env": "KEY"}
    keys = {"format": "ladder", "max_games": 100, "bots": ["random", needy], **KEYS}
    first = organiser.play(**keys)
    assert "every rank is settled" in organiser.ran.stdout
    assert organiser.play(**keys) == first
    organiser.env["KEY"] = "set"
    later = organiser.play(**keys)[len(first) :]
    assert later
    assert not any(game["faults"] for game in later)
