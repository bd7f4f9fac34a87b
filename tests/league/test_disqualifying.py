import pytest

from tests.organiser import BRIEF, wait_until

BOTS = ["random", "greedy", "tactician", "cheat.py"]
FORMATS = {
    "round-robin": {},
    "gauntlet": {"challengers": "greedy"},
    "swiss": {},
    "knockout": {},
    "ladder": {"max_games": 40},
}


def keys(form="round-robin", **more):
    return {"format": form, "bots": BOTS, "games": "four-armies", "options": BRIEF, **FORMATS[form], **more}


@pytest.fixture(autouse=True)
def cheat(organiser):
    organiser.bot("cheat")


@pytest.mark.parametrize("form", FORMATS)
def test_its_games_stay_and_count_for_nobody_until_that_is_undone(organiser, form):
    games, before = organiser.play(**keys(form)), organiser.json("leaderboard")
    after = organiser.play(**keys(form, disqualified="cheat"))
    assert after[: len(games)] == games and "Disqualified: cheat" in organiser.ran.stdout
    counted = [game for game in after if "cheat" not in game["seats"]]
    rows = organiser.json("leaderboard", "--game", "overall")
    assert sum(row["games"] for row in rows) == 2 * len(counted) < 2 * len(after)
    assert "cheat" not in organiser.arena("leaderboard", "--crosstable").stdout
    assert organiser.json("balance")[0]["size"] == len(counted)
    organiser.play(**keys(form))
    assert after != games or organiser.json("leaderboard") == before


def test_the_others_are_rated_as_if_it_had_never_entered(organiser):
    organiser.play(**keys())
    (organiser.folder / "cheat.py").unlink()
    organiser.play(**keys(bots=BOTS[:3], disqualified=["cheat"]))
    organiser.play("clean", **keys(bots=BOTS[:3]))
    for ours, clean in zip(
        organiser.json("leaderboard", "league"), organiser.json("leaderboard", "clean"), strict=True
    ):
        assert (ours["bot"], ours["rating"]) == (clean["bot"], pytest.approx(clean["rating"]))
    assert "is disqualified" in organiser.arena("show", "cheat", "league").stdout
    assert "cheat" not in organiser.arena("show", "random", "league").stdout


@pytest.mark.parametrize("form", ["round-robin", "swiss"])
def test_one_that_is_out_from_the_start_never_runs_and_can_come_in(organiser, form):
    games = organiser.play(**keys(form, disqualified="cheat", **{"rounds": 1} if form == "swiss" else {}))
    assert not any("cheat" in game["seats"] for game in games)
    later = organiser.play(**keys(form))[len(games) :]
    assert any("cheat" in game["seats"] for game in later) and not any(game["faults"] for game in later)


def test_in_an_interrupted_league_its_games_wait_and_are_the_same_when_they_are_played(organiser):
    run = organiser.start("run", organiser.league(**keys(deals=22)), "--workers", 1)
    wait_until(organiser.stored)
    run.kill()
    run.communicate()
    own = [game for game in organiser.export() if "cheat" in game["seats"]]
    games = organiser.play(**keys(deals=22, disqualified="cheat"))
    assert (len(games), [game for game in games if "cheat" in game["seats"]]) == (132 + len(own), own)
    assert organiser.play(**keys(deals=22)) == organiser.play("whole", **keys(deals=22))


def test_in_a_swiss_league_its_opponents_have_had_a_bye(organiser):
    organiser.play(**keys("swiss", rounds=1))
    organiser.play(**keys("swiss", rounds=1, disqualified="cheat"))
    assert [(row["bots"], row["remark"]) for row in organiser.json("rounds")][1] == (
        ["greedy"],
        "cheat disqualified",
    )
    organiser.play(**keys("swiss", rounds=2, disqualified="cheat"))
    assert sum(row["points"] for row in organiser.json("leaderboard", "--game", "overall")) == 4


def test_a_name_that_is_no_entrants_is_refused(organiser):
    said = organiser.arena("run", organiser.league(**keys(disqualified="cheet")), status=2).stderr
    assert "disqualified" in said and 'Did you mean "cheat"' in said


@pytest.mark.parametrize(
    ("form", "more"),
    [("swiss", {"rounds": 3}), ("gauntlet", {"challengers": ["cheat", "greedy"]}), ("knockout", {"top": 3})],
)
def test_it_can_be_taken_out_of_the_bots_in_any_format(organiser, form, more):
    organiser.play(**keys(form, bots=["cheat.py", *BOTS[:3]], deals=1) | more)
    organiser.play(**keys(form, bots=BOTS[:3], deals=1, disqualified="cheat") | more)
    organiser.arena("run", "results/league/tournament.toml", "--name", "again")
    assert "Leave it out" in organiser.arena("balance", "league", "--bot", "cheat", status=2).stderr


def test_it_is_disqualified_even_if_no_table_is_left(organiser):
    organiser.play(**keys("swiss", players=4, rounds=1, deals=1))
    organiser.play(**keys("swiss", players=4, rounds=2, deals=1, disqualified="cheat"))
    assert "No game counts" in organiser.ran.stdout and "too few bots are left" in organiser.ran.stdout
