"""The chances of each place, against a plain sum over every finishing order."""

from itertools import combinations, permutations, product

import numpy as np
import pytest

from arena.engine import places

pytestmark = pytest.mark.parametrize("players", [2, 3, 4])


def chances_of_orders(strengths):
    """Return the chance of each order, as a tuple with each seat's place. `strengths` is indexed [seat, place]."""
    odds = {
        order: np.exp(strengths[range(len(order)), order].sum()) for order in permutations(range(len(strengths)))
    }
    return {order: value / sum(odds.values()) for order, value in odds.items()}


def test_a_place_has_the_chance_of_all_the_orders_that_give_it(players):
    strengths, expected = np.random.default_rng(0).normal(0, 2, (players, players)), np.zeros((players, players))
    for order, chance in chances_of_orders(strengths).items():
        expected[range(players), order] += chance
    assert places.place_chances(strengths[None])[0] == pytest.approx(expected)


def test_a_pair_has_the_chance_of_all_the_orders_that_rank_it_so(players):
    strengths = np.random.default_rng(1).normal(0, 2, (players, players, 2))
    found = places.pairwise_chances(strengths[None])[0]
    for (pair, (lower, higher)), styles in product(enumerate(combinations(range(players), 2)), np.ndindex(2, 2)):
        chosen = strengths.mean(axis=2)
        chosen[[lower, higher]] = strengths[[lower, higher], :, styles]
        expected = sum(
            chance for order, chance in chances_of_orders(chosen).items() if order[lower] < order[higher]
        )
        assert found[pair][styles] == pytest.approx(expected, abs=1e-6)


def test_a_finished_game_has_the_scores_that_a_league_gives_it(players):
    for scores in product(range(players), repeat=players):
        ranks = [1 + sum(other > score for other in scores) for score in scores]
        strengths = places.strengths_from_ranks([ranks])
        leads = np.sign(np.subtract.outer(scores, scores))
        assert places.expected_scores(places.place_chances(strengths))[0] == pytest.approx(
            0.5 + leads.sum(axis=1) / (2 * players - 2)
        )
        assert places.pairwise_chances(strengths[..., None]).ravel() == pytest.approx(
            0.5 + leads[np.triu_indices(players, 1)] / 2
        )


def test_a_plugins_winning_chances_are_kept_and_also_order_the_losers(players):
    chances = np.vstack([np.sort(np.random.default_rng(2).dirichlet([1] * players)), np.eye(players)[0]])
    found = places.place_chances(strengths := places.strengths_from_winning_chances(chances))
    assert found[:, :, 0] == pytest.approx(chances) and (np.diff(places.expected_scores(found)[0]) > 0).all()
    assert np.isfinite(places.pairwise_chances(strengths[..., None])).all()
