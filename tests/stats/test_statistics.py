"""Small runs of benchmarks/simulations.py, and the cases at the edges."""

from statistics import fmean

import numpy as np
import pytest

from arena.standings.leaderboard import is_first_place_settled
from arena.stats.crosstable import crosstables
from arena.stats.intervals import Tally
from arena.stats.sequential import SequentialTest
from tests.simulations import League, league, match


@pytest.mark.parametrize(
    "play", [lambda own: own.round_robin(10), lambda own: own.swiss(30), lambda own: own.ladder(1500)]
)
@pytest.mark.statistical
def test_rank_ranges_hold_the_truth_and_copies_are_unsettled(play):
    assert fmean(play(league(seed, 8, 0.5)).coverage() for seed in range(25)) >= 0.93
    assert fmean(not is_first_place_settled(play(league(seed, 4, 0)).rows()) for seed in range(30)) >= 0.9


def test_enough_games_settle_every_rank_and_one_deal_settles_none():
    def ranges(deals):
        rows = League([0, 3, 30], np.random.default_rng(0)).round_robin(deals).rows()
        return [(row.rank_low, row.rank_high) for row in rows]

    assert ranges(50) == [(1, 1), (2, 2), (3, 3)]
    assert all(low < high for low, high in ranges(1))


def test_a_cycle_is_pointed_out_only_beyond_noise():
    def cycle(deals):
        played = League([0, 0, 0], np.random.default_rng(0))
        for winner in range(3):
            played.strengths = np.eye(3)[winner]
            played.play([(winner, (winner + 1) % 3)], deals)
        return crosstables([played.outcomes()], ["overall"])["overall"].cycle

    assert "".join(cycle(100)) in "000001002000001" and len(cycle(100)) == 3
    assert cycle(2) == []


def test_an_interval_counts_deals_and_not_games():
    rng, held = np.random.default_rng(0), []
    for _ in range(400):
        tally = Tally()
        for deal, won in enumerate(rng.random(60) < 0.3):
            for _ in range(4):
                tally.add(deal, float(won))
        held.append(tally.share().low <= 0.3 <= tally.share().high)
    assert 0.92 < fmean(held) < 0.99


@pytest.mark.parametrize(("score", "right"), [(0.5, "level"), (0.56, "better"), (0.44, "worse")])
def test_the_sequential_test_keeps_its_error_rates(score, right):
    rng = np.random.default_rng(0)
    assert fmean(match(score, rng, margin=0.06)[0] != right for _ in range(300)) < 0.05 + 2 * 0.0126


@pytest.mark.parametrize(("score", "verdict"), [(1, "better"), (0, "worse"), (0.5, "level")])
def test_a_run_of_equal_results_gets_a_verdict_and_an_interval(score, verdict):
    test = SequentialTest(0.03)
    for _ in range(100):
        test.add(score)
    estimate = test.pairs.share()
    assert (test.evaluate_scores(), test.verdict) == (True, verdict)
    assert estimate.low - 1e-9 <= score <= estimate.high + 1e-9 < estimate.low + 0.1
