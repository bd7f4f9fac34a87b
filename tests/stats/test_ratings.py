from collections import defaultdict
from statistics import fmean

import numpy as np
import pytest
import trueskill
from trueskill.mathematics import Gaussian

from arena.stats import ratings, update
from tests.simulations import League, league

PACKAGE = trueskill.TrueSkill(tau=0)


def by_the_package(games):
    """Each game has a message of its own, and `trueskill.rate` makes it anew until none changes."""
    table, messages = defaultdict(PACKAGE.create_rating), defaultdict(Gaussian)
    for _ in range(2000):
        before = dict(table)
        for number, (seats, ranks) in enumerate(games):
            without = [table[bot] / messages[number, bot] for bot in seats]
            rated = PACKAGE.rate([(PACKAGE.create_rating(rest.mu, rest.sigma),) for rest in without], ranks)
            for bot, rest, (rating,) in zip(seats, without, rated, strict=True):
                table[bot], messages[number, bot] = rating, rating / rest
        if before and all(np.allclose([*table[bot]], [*before[bot]], rtol=0, atol=1e-5) for bot in before):
            return table
    raise AssertionError("it did not come to rest")


def with_draws(players, games, seed=0, bots=5):
    rng = np.random.default_rng(seed)
    seats = rng.random((games, bots)).argsort(axis=1)[:, :players]
    showing = np.round(seats / 2 + rng.normal(size=seats.shape))
    ranks = 1 + (showing[:, None, :] > showing[:, :, None]).sum(axis=2)
    return League(range(bots), rng, players).outcomes_of(seats, ranks)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_one_update_equals_the_packages(players):
    rng = np.random.default_rng(players)
    means, sigmas = rng.normal(25, 4, (players, 200)), rng.uniform(0.2, 8, (players, 200))
    drawn = rng.random((players - 1, 200)) < 0.3
    rule = update.BatchUpdate(drawn)
    evidence = [rule.sweep(means, sigmas**2) for _ in range(10)][-1]
    new_means = means + sigmas**2 * evidence.gradients
    new_sigmas = np.sqrt(sigmas**2 - sigmas**4 * evidence.curvature[range(players), range(players)])
    for game in range(200):
        seats = [(PACKAGE.create_rating(*pair),) for pair in zip(means[:, game], sigmas[:, game], strict=True)]
        rated = np.array([tuple(rating) for (rating,) in PACKAGE.rate(seats, [0, *np.cumsum(~drawn[:, game])])])
        assert rated == pytest.approx(np.c_[new_means[:, game], new_sigmas[:, game]], abs=1e-4)


@pytest.mark.parametrize(("players", "count"), [(2, 40), (3, 14), (4, 10)])
def test_converged_ratings_equal_those_of_a_plain_loop_over_the_package(players, count):
    games = with_draws(players, count // 2, bots=4).where(np.arange(count) // 2)  # Each result comes twice.
    assert (np.diff(np.sort(games.ranks)) == 0).any()
    model = ratings.fit_model(games)
    for bot, rating in by_the_package([*zip(games.seats.tolist(), games.ranks.tolist(), strict=True)]).items():
        assert (model.mu[bot], model.variance[bot] ** 0.5) == pytest.approx(tuple(rating), abs=1e-3)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_order_of_the_games_changes_no_rating(players):
    games = with_draws(players, 3000)
    shuffled = games.where(np.random.default_rng(0).permutation(len(games)))
    assert ratings.fit_model(shuffled).ratings(games.names) == ratings.fit_model(games).ratings(games.names)


@pytest.mark.parametrize(("players", "deals"), [(2, 1), (2, 25), (2, 20_000), (4, 2000)])
def test_bots_that_never_lose_to_the_next_come_to_rest_in_order(players, deals, monkeypatch):
    played = League([0, 100, 200, 300], np.random.default_rng(0), players).round_robin(deals).outcomes()
    mus = ratings.fit_model(played).mu
    monkeypatch.setattr(ratings, "MAX_PASSES", 101)
    assert (np.diff(mus) > 1).all() and ratings.fit_model(played).mu.tolist() == mus.tolist()


def test_a_swiss_league_is_ordered_as_well_as_by_maximum_likelihood():
    leagues = [league(seed, 16, 0.5).swiss(50) for seed in range(20)]
    assert fmean(own.tau() for own in leagues) > fmean(own.tau_by_likelihood() for own in leagues) - 0.01


def test_a_bots_history_ends_at_its_rating():
    games = league(0, 4, 1.0).round_robin(50).outcomes()
    history = ratings.mu_history(games, 2)
    assert (len(history), history[-1]) == (300, pytest.approx(ratings.fit_model(games).mu[2], abs=1e-4))
    assert np.ptp(history[:50]) > np.ptp(history[-50:])


@pytest.mark.parametrize("players", [2, 4])
def test_a_leagues_ratings_are_the_packages_for_its_export(organiser, players):
    bots = ["random", "greedy", organiser.bot("third"), organiser.bot("fourth", "assert self.rng.random() > 0.002")]
    keys = {"players": players, "bots": bots, "options": {"four-armies": {"max_rounds": 15}}}
    games = organiser.play(deals=1, **keys)
    assert {"won", "capped"} <= {game["ending"] for game in games}
    rows = organiser.json("leaderboard")
    for scope in {row["game"] for row in rows}:
        own = [game for game in games if scope in ("overall", game["game"])]
        table = by_the_package([(game["seats"], game["ranks"]) for game in own])
        for row in (row for row in rows if row["game"] == scope):
            expected = [*table[row["bot"]], PACKAGE.expose(table[row["bot"]])]
            assert [row["mu"], row["sigma"], row["rating"]] == pytest.approx(expected, abs=1e-3)
            places = [dict(zip(game["seats"], game["ranks"], strict=True)).get(row["bot"]) for game in own]
            firsts = [game["ranks"].count(1) for game, place in zip(own, places, strict=True) if place == 1]
            assert (row["wins"], row["draws"]) == (firsts.count(1), len(firsts) - firsts.count(1))
            assert row["wins"] + row["draws"] + row["losses"] == row["games"]
