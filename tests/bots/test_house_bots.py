"""Quick, seeded versions of the matches in docs/strategy.md."""

import pytest

from arena.games import RELEASED

pytestmark = pytest.mark.slow

HASTY = {"name": "ismcts", "bot": "ismcts", "settings": {"iterations": 8}}


def score(games, bot):
    own = [game for game in games if bot in game["seats"]]
    return sum((game["ranks"][game["seats"].index(bot)] == 1) / game["ranks"].count(1) for game in own) / len(own)


@pytest.mark.parametrize(
    ("better", "worse", "game", "least"),
    [
        ("greedy", "random", "four-armies", 0.6),
        ("greedy", "random", "reinforcements", 0.9),
        ("tactician", "greedy", "four-armies", 0.55),
        ("tactician", "greedy", "reinforcements", 0.55),
    ],
)
def test_each_bot_beats_the_one_before(organiser, better, worse, game, least):
    assert score(organiser.play(games=game, bots=[better, worse], deals=120), better) >= least


def test_ismcts_beats_random_even_in_haste(organiser):
    assert score(organiser.play(bots=[HASTY, "random"], deals=10), "ismcts") >= 0.75


@pytest.mark.parametrize("game", RELEASED)
def test_greedy_seldom_stalls_against_itself(organiser, game):
    games = organiser.play(games=game, bots=["greedy", {"name": "twin", "bot": "greedy"}], deals=100)
    assert sum(game["ending"] == "capped" for game in games) < 0.02 * len(games)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_house_bot_faults_under_other_options(organiser, players):
    options = {
        "four-armies": {"damage": "margin", "suits": "dealt", "max_rounds": 40},
        "reinforcements": {"max_turns": 90},
    }
    bots = ["greedy", "tactician", HASTY | {"settings": {"iterations": 3}}, "random"]
    tables = {2: [bots[:2], bots[2:]], 3: [bots[:3], [*bots[:2], bots[3]]], 4: [bots]}[players]
    games = [
        game
        for number, table in enumerate(tables)
        for game in organiser.play(f"table-{number}", players=players, deals=1, bots=table, options=options)
    ]
    assert [game["faults"] for game in games] == [[]] * len(games)
