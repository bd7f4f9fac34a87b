"""`arena review`, on games that are short enough for plain Python."""

from random import Random

import pytest

import arena
from arena.engine.evaluation import evaluation_of
from arena.engine.move_cost import estimate_move_cost
from arena.plugins.games import get_game


@pytest.mark.parametrize("players", [2, 3])
def test_a_reviews_parts_add_up_to_the_result_after_a_forfeit_too(organiser, players):
    quitter = organiser.bot("quitter", "assert view.round < 1")
    bots = ["random", quitter, "greedy"][:players]
    organiser.play(
        games="four-armies", bots=bots, players=players, deals=1, options={"four-armies": {"max_rounds": 1}}
    )
    found = organiser.json("review", 1)
    for seat in found["seats"]:
        assert seat["start"] + seat["luck"] + seat["play"] + seat["forfeit"] == pytest.approx(seat["result"])
        assert (seat["result"] == 0) == (seat["bot"] == "quitter")
    assert all(
        own["decision"] < players for own in found["costliest"] if found["seats"][own["seat"]]["bot"] == "quitter"
    )
    assert "quitter forfeited: crash" in organiser.arena("review", 1, "--seat", 0).stdout


def test_a_decision_is_judged_alike_whatever_the_hidden_cards():
    def judged(hidden):
        kingdoms = [{"hand": "red-5", "stacks": ["red-2"]}, {"hand": "blue-1", "stacks": hidden}]
        view = arena.load_position({"game": "reinforcements", "kingdoms": kingdoms}).view(0)
        return estimate_move_cost(
            evaluation_of(get_game(view.game)), view, view.legal_moves[-1], Random(0), effort=1
        )

    assert judged(["green-1", "blue-7"]) == judged(["red-7", "green-2"])
    assert judged(["green-1", "blue-7"]).cost > 0


def test_at_three_seats_a_review_counts_second_place_as_half(organiser):
    options = {"four-armies": {"max_rounds": 3, "survivors": "ranked"}}
    games = organiser.play(
        games="four-armies", bots=["random", "greedy", "tactician"], players=3, deals=1, options=options
    )
    game = next(game for game in games if sorted(game["ranks"]) == [1, 2, 3])
    found = organiser.json("review", game["id"], "--seat", game["ranks"].index(2))
    assert found["seats"][0]["result"] == 0.5
    assert found["scores"][-1] == pytest.approx([(3 - rank) / 2 for rank in game["ranks"]])
    assert found["chances"][-1] == pytest.approx([float(rank == 1) for rank in game["ranks"]])
