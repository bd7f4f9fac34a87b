from collections import Counter
from statistics import fmean

import numpy as np

from arena.formats.format import Workload
from arena.formats.ladder_pairing import choose_meetings
from arena.stats.ratings import fit_model
from tests.organiser import BRIEF
from tests.simulations import League, league


def test_it_ranks_a_field_better_than_a_round_robin_of_as_many_games():
    ladder = fmean(league(seed, 32, 1.0).ladder(32 * 31 * 10).tau() for seed in range(10))
    assert ladder > fmean(league(seed, 32, 1.0).round_robin(10).tau() for seed in range(10))


def test_against_the_clock_it_weighs_cost_and_passes_over_who_rests_or_is_playing():
    even = League([0, 0, 0, 0], np.random.default_rng(0))
    model = fit_model(even.outcomes())

    def first(seconds=(), resting=(), in_progress=()):
        return choose_meetings(model, even.names, even.field, 20, Workload(dict(seconds), resting, in_progress))[0]

    assert first() == ("000", "001")
    assert first(seconds={"001": 50}) == first(resting=["001"]) == ("000", "002")
    assert first(in_progress=[("000", "001")]) == ("002", "003")


def test_two_equal_bots_do_not_swallow_the_budget():
    played = League([0, 0, 0.5, 0.54, 1, 1.04], np.random.default_rng(0)).ladder(200_000)
    assert len(played.seats) < 200_000
    assert (played.seats < 2).all(axis=1).mean() < 0.5


def test_it_stops_once_every_rank_is_settled(organiser):
    games = organiser.play(format="ladder", max_games=5000, deals=10)
    assert len(games) < 500
    assert "every rank is settled" in organiser.ran.stdout


def test_it_keeps_to_its_budget_and_spends_a_new_one_on_a_newcomer(organiser):
    keys = {"format": "ladder", "deals": 3, "games": "four-armies", "bots": ["random", "greedy", "tactician"]}
    keys["options"] = BRIEF
    first = organiser.play(max_games=101, **keys)
    keys["bots"].append(organiser.bot("newcomer"))
    assert organiser.play(max_games=101, **keys) == first
    assert "No games yet: newcomer. Raise hours or max_games" in organiser.ran.stdout
    second = organiser.play(max_games=130, **keys)
    assert (len(first), len(second), second[:100]) == (100, 130, first)
    assert Counter(bot for game in second[100:] for bot in game["seats"]).most_common(1)[0][0] == "newcomer"


def test_it_stops_on_time_and_stays_stopped(organiser):
    keys = {
        "format": "ladder",
        "hours": 0.001,
        "deals": 1,
        "players": 3,
        "bots": ["random", organiser.bot("b"), organiser.bot("c")],
    }
    games = organiser.play(**keys)
    assert "its time is up" in organiser.ran.stdout
    assert organiser.play(**keys) == games
    keys["bots"].append("greedy")
    assert organiser.play(**keys) == games
    assert "No games yet: greedy" in organiser.ran.stdout
