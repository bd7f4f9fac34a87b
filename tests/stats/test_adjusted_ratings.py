"""Ratings with the luck taken out, and the error of the model itself, on simulated bots."""

from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

from arena.stats import noise, rank_ranges, ratings
from arena.stats.ratings import fit_model, mu_history
from arena.stats.summary import RatingSummary
from tests.simulations import MOSTLY_KNOWN, League, Term, is_ever_settled, league, rank_of_a_gambler


def skills(games, is_adjusted=True):
    mu = fit_model(games if is_adjusted else replace(games, luck=None)).mu
    return mu - mu.mean()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_adjusted_ratings_reach_the_plain_ratings_limit_sooner(players):
    def games(seed, deals):
        simulation = league(0, 5, 0.4, players, MOSTLY_KNOWN, cycles=0.1)
        simulation.rng = np.random.default_rng(seed)
        return simulation.round_robin(deals).outcomes()

    long, short = games(0, 3000), [games(seed, 10) for seed in range(1, 9)]
    limit = skills(long, is_adjusted=False)
    assert skills(long) == pytest.approx(limit, abs=0.12) and np.ptp(limit) > 2
    plain, adjusted = (np.var([skills(one, kind) - limit for one in short]) for kind in (False, True))
    assert adjusted < plain / 3
    assert 5 < fit_model(long).weight < 15


def test_a_game_without_an_evaluation_weighs_as_much_as_one_with_it():
    """Each bot is the better one at one game. Weighing the games by their noise would rank the first bot top."""
    simulation = League([0.5, 0], np.random.default_rng(0), known_luck=MOSTLY_KNOWN).round_robin(2000)
    simulation.strengths = np.array([0, 0.5])
    games = simulation.round_robin(2000).outcomes()
    games.luck[4000:], games.games[4000:] = 0, 1
    assert skills(replace(games, game_ids=["one", "other"], rounds=0 * games.ids)) == pytest.approx(
        [0, 0], abs=0.15
    )


def test_an_adjusted_score_over_100_percent_has_a_finite_rating():
    games = League([30, 0], np.random.default_rng(0), known_luck=MOSTLY_KNOWN).round_robin(20).outcomes()
    unlucky = replace(games, luck=np.where(games.seats[:, :1] == 0, -0.2, 0.2))
    assert 0 < skills(games)[0] < skills(unlucky)[0] < 25


def test_the_history_of_an_adjusted_rating_ends_at_that_rating():
    games = league(0, 4, 0.4, known_luck=MOSTLY_KNOWN).round_robin(20).outcomes()
    assert mu_history(games, 2)[-1] == pytest.approx(fit_model(games).mu[2], abs=1e-3)


def test_adjusted_nights_that_are_summed_up_rate_as_all_their_games_would():
    simulation, summary = league(0, 6, 0.4, known_luck=MOSTLY_KNOWN), RatingSummary.empty()
    for first in range(3):
        tonight = simulation.names[first : first + 4]
        tables = [(tonight * 2)[start : start + 2] for start in range(4)]
        summary = RatingSummary.unpacked(summary.after(simulation.play(tables, 50)).packed())
    summed, exact = summary.skills(), fit_model(simulation.outcomes())
    assert summed.mu - summed.mu.mean() == pytest.approx(exact.mu - exact.mu.mean(), abs=0.05)
    assert summed.variance == pytest.approx(exact.variance, rel=0.15) and exact.weight > 5


def test_a_bot_that_forfeits_now_and_then_is_less_certain_than_the_others():
    term = Term([0.0] * 8, np.random.default_rng(0), MOSTLY_KNOWN)
    term.forfeit_rates[0] = 0.2
    simulation = term.league().round_robin(20)
    covariance = RatingSummary.empty().after(simulation.outcomes()).skills().covariance
    gaps = noise.of_differences(covariance)
    assert gaps[0, 1] > 1.3 * gaps[2, 1]


def test_a_round_robin_has_almost_no_model_error_and_a_swiss_with_cycles_has():
    def share(simulation):
        model = fit_model(simulation.outcomes())
        inverse = np.linalg.inv(model.information)
        error = model.noise.model_error(model.mu, model.information, inverse)
        return noise.of_differences(error).mean() / noise.of_differences(inverse).mean()

    def field(cycles):
        return league(0, 12, 0.3, known_luck=MOSTLY_KNOWN, cycles=cycles)

    assert share(field(0.2).round_robin(50)) < 0.5
    assert share(field(0).swiss(50)) < 2 and share(field(0.2).swiss(50)) > 10


@pytest.mark.statistical
def test_rank_ranges_hold_the_truth_among_nearly_equal_bots():
    assert fmean(league(seed, 12, 0.005).swiss(50).coverage() for seed in range(100)) >= 0.95


@pytest.mark.statistical
def test_rank_ranges_hold_the_truth_in_a_field_with_cycles(monkeypatch):
    def coverage():
        return fmean(league(seed, 8, 0.3, 2, MOSTLY_KNOWN, cycles=0.2).swiss(50).coverage() for seed in range(20))

    assert coverage() >= 0.93
    monkeypatch.setattr(noise, "MISFIT_MARGIN", 0)
    assert coverage() < 0.85


@pytest.mark.statistical
def test_first_place_is_seldom_settled_among_equals_however_often_one_looks(monkeypatch):
    def false_claims():
        return sum(is_ever_settled(2, 0.0, False, seed, looks=16) for seed in range(30))

    assert false_claims() <= 1
    monkeypatch.setattr(rank_ranges, "ERRORS_APART", 1.96)  # The test for repeated looks must be enough alone.
    assert false_claims() <= 1
    monkeypatch.setattr(rank_ranges, "_keep_first_place_open", lambda *_: None)
    assert false_claims() >= 2


@pytest.mark.statistical
def test_resubmitting_the_same_bot_is_no_way_up_with_adjusted_ratings():
    options = {"content_with": 2, "bots": 6, "nights": 6, "games": 120, "known_luck": MOSTLY_KNOWN}
    assert fmean(rank_of_a_gambler(seed, **options) for seed in range(24)) > 3  # Among six equals, 3.5 is fair.


def test_adjusted_ratings_come_to_rest_even_after_one_very_lucky_deal(monkeypatch):
    seats, ranks = np.array([[0, 1, 2], [2, 0, 1], [1, 2, 0]]), np.array([[2, 1, 3], [2, 1, 3], [1, 2, 3]])
    luck = np.array([[-0.9, 1.2, 1.7], [-1.3, -0.4, 1.0], [0.9, 0.6, -0.3]])
    games = League([0] * 3, None, 3, MOSTLY_KNOWN).outcomes_of(seats, ranks, luck)
    monkeypatch.setattr(noise.Noise, "saving", 8)
    at_rest = skills(games)
    monkeypatch.setattr(ratings, "MAX_PASSES", ratings.MAX_PASSES - 1)
    assert skills(games) == pytest.approx(at_rest, abs=1e-3)
