from functools import partial
from statistics import fmean

import numpy as np
import pytest

from arena.stats import luck
from tests.luck_simulations import deals, verdict


def test_a_deal_has_no_say_in_its_own_blend():
    """Then its adjusted score is its score less a blend that is fixed, and that is why there is no bias."""
    scores, lucks = deals(np.random.default_rng(0), 30)

    def taken_out(score, times):
        scores[7], scaled = score, lucks.copy()
        scaled[7] *= times
        return score - luck.adjusted(scores, scaled)[7]

    assert taken_out(0, 3) == pytest.approx(3 * taken_out(1, 1))


def test_measures_that_are_only_noise_cost_little_once_there_are_some_deals():
    rng = np.random.default_rng(0)
    scores, lucks = rng.normal(0.5, 0.3, 400), rng.normal(0, 1, (400, 16))
    assert luck.adjusted(scores, lucks).var() < 1.15 * scores.var()


@pytest.mark.parametrize("count", [1, 2, 5, 30, 200])
@pytest.mark.parametrize("upsets", [0, 0.06])
def test_the_interval_holds_the_truth_and_the_score_is_not_clipped(count, upsets):
    rng = np.random.default_rng(0)
    estimates = [
        luck.sum_scores(luck.adjusted(*deals(rng, count, 0.99, upsets=upsets))).estimate() for _ in range(400)
    ]
    assert fmean(own.low <= 0.99 <= own.high for own in estimates) > 0.93
    assert fmean(own.value for own in estimates) == pytest.approx(0.99, abs=0.02 / count**0.5)


@pytest.mark.parametrize(("score", "right"), [(0.5, "level"), (0.53, "better"), (0.47, "worse")])
@pytest.mark.parametrize(("noise", "upsets"), [(0.08, 0), (0.01, 0.06)])
def test_the_sequential_test_keeps_its_error_rates_on_adjusted_scores(score, right, noise, upsets):
    draw = partial(deals, np.random.default_rng(0), score=score, noise=noise, upsets=upsets)
    assert fmean(verdict(draw)[0] != right for _ in range(200)) < 0.05 + 2 * 0.0154


def test_two_games_with_unlike_scores_add_no_doubt():
    apart, alike = (luck.sum_scores(np.full(50, 0.5 - gap), np.full(50, 0.5 + gap)).estimate() for gap in (0.3, 0))
    assert apart == pytest.approx(alike)
