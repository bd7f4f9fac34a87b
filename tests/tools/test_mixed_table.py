"""`arena versus A B C D`."""

from statistics import fmean

import pytest

import arena

SHORT = ("--game", "four-armies", "--option", "max_rounds=4", "--seed", 1)


def shared_place(game, bot):
    rank = game["ranks"][game["seats"].index(bot)]
    return rank + (game["ranks"].count(rank) - 1) / 2


def test_the_mean_places_and_the_capped_share_are_those_of_the_stored_games(organiser):
    found = organiser.json("versus", "greedy", "random", "tactician", "random", *SHORT, "--deals", 6, "--no-luck")
    games = organiser.export("last-versus")
    assert [row["bot"] for row in found["bots"]] == ["greedy", "random (B)", "tactician", "random (D)"]
    for row in found["bots"]:
        assert row["low"] < row["mean_place"] < row["high"] and row["adjusted"] is None
        assert row["mean_place"] == pytest.approx(fmean(shared_place(game, row["bot"]) for game in games))
        assert row["wins"] == sum(shared_place(game, row["bot"]) == 1 for game in games)
        assert {game["seats"].index(row["bot"]) for game in games[:4]} == {0, 1, 2, 3}
    assert (found["games"], found["capped"]) == (24, fmean(game["ending"] == "capped" for game in games))
    assert found["capped"] > 0 and found["by_game"]["four-armies"]["bots"] == found["bots"]


def test_the_table_lists_the_best_bot_first_and_explains_a_fault(organiser):
    broken = organiser.bot("broken", "1 / 0")
    lines = organiser.arena("versus", broken, "greedy", "random", *SHORT, "--deals", 1).stdout.splitlines()
    assert lines[2].startswith("4 Armies: 3 games") and lines[3].split()[:4] == ["bot", "luck", "taken", "out"]
    assert lines[7].startswith("broken") and "broken forfeited 3 games, first by crash:" in lines


def test_without_a_number_of_deals_it_plays_until_the_margin_is_reached():
    match = {"game": "four-armies", "options": {"max_rounds": 3}, "luck": False, "seed": 1, "workers": 1}
    wide, narrow = (arena.versus("greedy", "random", "random", margin=margin, **match) for margin in (0.25, 0.07))
    assert wide.games < narrow.games
    assert max(row["high"] - row["low"] for row in narrow.bots) <= 4 * 0.07
