from functools import partial
from statistics import fmean

import numpy as np
import pytest

from arena.stats import luck
from arena.stats.blend import StyleBlend
from arena.stats.crosstable import crosstables
from arena.store.records import GameRecord
from tests.luck_simulations import adjusted_scores, verdict
from tests.simulations import MOSTLY_KNOWN, league


def deal(rng, true_styles, noise=0.5):
    """Two games between "a" and "b". Only the measure for their true styles says anything about who wins."""
    games, measures = [], []
    for seats in ("ab", "ba"):
        measure = rng.normal(0, 0.3, (1, len(true_styles["a"]), len(true_styles["a"])))
        true_luck = true_styles[seats[0]] @ measure[0] @ true_styles[seats[1]]
        ranks = (1, 2) if true_luck + rng.normal(0, noise * 0.3) > 0 else (2, 1)
        games.append(GameRecord("game", 1, tuple(seats), ranks, "won", b"", b"", {}, ()))
        measures.append(measure)
    return games, measures


def saving(blend, deals):
    scores = np.array([game.ranks[0] == 1 for games, _ in deals for game in games])
    return scores.var() / (scores - np.concatenate([blend.blend(*one)[:, 0] for one in deals])).var()


def test_a_deal_has_no_say_in_its_own_blend():
    """Its luck is then a fixed sum of measures whose mean is 0, and that is why there is no bias."""
    rng, styles = np.random.default_rng(0), dict(zip("ab", np.eye(4), strict=False))
    earlier, (games, measures) = [deal(rng, styles) for _ in range(10)], deal(rng, styles)

    def blended(ranks, times):
        saving(blend := StyleBlend(), earlier)
        return blend.blend([game._replace(ranks=ranks) for game in games], [times * one for one in measures])

    assert blended((1, 2), 3) == pytest.approx(3 * blended((2, 1), 1), rel=1e-5)


def test_the_blend_learns_each_bots_style_and_goes_on_from_what_was_stored():
    rng, styles = np.random.default_rng(0), {"a": np.eye(4)[1], "b": np.eye(4)[2]}
    first, later = ([deal(rng, styles, noise=0.1) for _ in range(count)] for count in (200, 50))
    saving(blend := StyleBlend(), first)
    stored = {key: belief.packed() for key, belief in blend.beliefs.items()}
    assert saving(StyleBlend(stored.get), later) == saving(blend, later) > 1.4 * saving(StyleBlend(), later)


def test_a_plugins_evaluation_that_is_only_noise_costs_little():
    rng, styles = np.random.default_rng(0), {"a": np.zeros(1), "b": np.zeros(1)}
    assert saving(StyleBlend(), [deal(rng, styles) for _ in range(400)]) > 0.93


@pytest.mark.parametrize("count", [1, 2, 5, 30, 200])
@pytest.mark.parametrize(("score", "cost"), [(0.99, 0.5), (0.5, 0.25)])
@pytest.mark.parametrize("upsets", [0, 0.06])
def test_the_interval_holds_the_truth_and_the_score_is_not_clipped(count, score, cost, upsets):
    draw = partial(adjusted_scores, np.random.default_rng(0), count, score, upsets=upsets, cost=cost)
    estimates = [luck.sum_scores(draw()).estimate() for _ in range(400)]
    assert fmean(own.low <= score <= own.high for own in estimates) > 0.93
    assert fmean(own.value for own in estimates) == pytest.approx(score, abs=0.02 / count**0.5)


def test_a_short_even_match_shows_most_of_its_saving():
    scores = adjusted_scores(np.random.default_rng(0), 40, 0.58, noise=0.055)
    assert luck.sum_scores(scores).variance < 2 * 0.055**2


@pytest.mark.parametrize(("score", "right"), [(0.5, "level"), (0.53, "better"), (0.47, "worse")])
@pytest.mark.parametrize(("noise", "upsets"), [(0.08, 0), (0.01, 0.06)])
def test_the_sequential_test_keeps_its_error_rates_on_adjusted_scores(score, right, noise, upsets):
    draw = partial(adjusted_scores, np.random.default_rng(0), score=score, noise=noise, upsets=upsets)
    assert fmean(verdict(draw)[0] != right for _ in range(200)) < 0.05 + 2 * 0.0154


def test_two_games_with_unlike_scores_add_no_doubt():
    apart, alike = (luck.sum_scores(np.full(50, 0.5 - gap), np.full(50, 0.5 + gap)).estimate() for gap in (0.3, 0))
    assert apart == pytest.approx(alike)


def test_a_pair_with_few_deals_borrows_the_leagues_variance():
    played = league(0, 12, 0, known_luck=MOSTLY_KNOWN).round_robin(7)
    table = crosstables([played.outcomes()], ["overall"])["overall"]
    widths = [
        (own.high - own.low) / (table.scores[pair].high - table.scores[pair].low)
        for pair, own in table.adjusted.items()
    ]
    assert max(widths) < 1 and fmean(widths) < 0.5
    assert fmean(own.could_be_even for own in table.adjusted.values()) > 0.9
