"""A format that a plugin adds, really installed."""

import shutil

import pytest

from tests.organiser import BRIEF, ROOT
from tests.test_docs import blocks

RELAY = (ROOT / "examples/cardbot-relay/cardbot_relay.py").read_text()
(NEIGHBOURS,) = blocks(ROOT / "docs/formats.md", "python")
KEYS = {"games": "reinforcements", "bots": ["random", {"name": "twin", "bot": "random"}, "greedy"], "deals": 3}


def refusal(organiser, status=2, **keys):
    return " ".join(organiser.arena("run", organiser.league(**KEYS | keys), status=status).stderr.split())


def test_the_winner_of_a_relay_stays_on_and_its_standings_have_their_own_column_and_order(organiser):
    organiser.hooks("arena.formats", "relay", RELAY)
    games = organiser.play(format="relay", legs=4, **KEYS)
    assert ["greedy" in game["seats"] for game in games] == [game["round"] > 1 for game in games]
    rows = organiser.json("leaderboard", "--game", "overall")
    assert sorted((row["place"], row["legs_won"]) for row in rows) == [(1, 3), (2, 1), (3, 0)]
    assert "legs: legs won" in organiser.ran.stdout and "The order is the relay's" in organiser.ran.stdout

    shutil.rmtree(organiser.folder / "site")
    assert [row["rating"] for row in organiser.json("leaderboard", "--game", "overall")] == [
        r["rating"] for r in rows
    ]


def test_the_table_is_drawn_in_the_formats_order(organiser):
    organiser.hooks("arena.formats", "relay", RELAY.replace("-legs[bot]", "legs[bot]"))
    organiser.play(format="relay", legs=4, **KEYS)
    (row,) = [row for row in organiser.json("leaderboard", "--game", "overall") if row["bot"] == "greedy"]
    assert (row["rank"], row["place"]) == (1, 3)
    assert ["3", "greedy"] in [line.split()[:2] for line in organiser.ran.stdout.splitlines()]


def test_a_format_says_what_may_change_and_goes_on_to_the_same_games(organiser):
    organiser.hooks("arena.formats", "relay", RELAY)
    keys = KEYS | {"format": "relay", "options": BRIEF}
    organiser.play(legs=2, **keys)
    assert organiser.play(legs=4, **keys) == organiser.play("at-once", legs=4, **keys)
    assert "legs is 3, and 4 have begun" in refusal(organiser, legs=3, **keys)
    keys["bots"] = [*keys["bots"], "tactician"]
    assert '"tactician" cannot join a Relay league' in refusal(organiser, legs=4, **keys)


def test_the_format_of_the_docs_plays_and_its_keys_are_checked(organiser):
    organiser.hooks("arena.formats", "neighbours", NEIGHBOURS)
    assert "a game" in organiser.arena("run", organiser.league(format="Neighbours", **KEYS), "--dry-run").stdout
    assert {game["round"] for game in organiser.play(format="Neighbours", turns=2, **KEYS)} == {1, 2}
    assert "turns was 2 and is now 5" in refusal(organiser, format="neighbours")
    assert "turns: 0 will not do here" in refusal(organiser, format="neighbours", turns=0)
    assert 'Did you mean "turns"?' in refusal(organiser, format="neighbours", turnz=2)
    assert 'this key is for format = "swiss"' in refusal(organiser, format="neighbours", rounds=2)
    assert organiser.arena("run", "results/league/tournament.toml", "--results", "again")


@pytest.mark.parametrize(
    ("stage", "cause"),
    [
        ("[bots[:2]]", "gave no stage"),
        ("plan.next_round(results, [bots])", "at a table for 2 different bots"),
        ("plan.next_round(results, [[bots[0], 'nobody']])", "nobody, which is no entrant"),
        ("plan.next_round(results, [bots[:2], bots[1:]])", "two meetings in one round"),
    ],
)
def test_a_stage_that_cannot_be_played_is_refused(organiser, stage, cause):
    source = NEIGHBOURS.replace("return plan.next_round", f"return {stage}\n        plan.next_round")
    organiser.hooks("arena.formats", "neighbours", source)
    said = refusal(organiser, status=1, format="neighbours")
    assert cause in said and "Mend it, and install it again" in said
