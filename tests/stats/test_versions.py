"""The ratings of a season, on simulated bots."""

from statistics import fmean

import numpy as np
import pytest

from arena.stats import summary
from arena.stats.distinct import count_distinct
from arena.stats.ratings import converge
from arena.stats.summary import RatingSummary
from tests.simulations import Term, league, misplacements, rank_of_a_gambler


@pytest.mark.parametrize("players", [2, 3])
def test_nights_that_are_summed_up_rate_as_all_their_games_would(players):
    own, summary = league(0, 8, 0.5, players), RatingSummary.empty()
    for first in range(5):  # Each night one bot leaves and one joins.
        tonight = own.names[first : first + 4]
        tables = [(tonight * 2)[start : start + players] for start in range(4)]
        summary = RatingSummary.unpacked(summary.after(own.play(tables, 100)).packed())
    exact, skills = converge(count_distinct(own.outcomes())), summary.skills()
    assert skills.mu - skills.mu.mean() == pytest.approx(exact.mu - exact.mu.mean(), abs=0.05)
    assert skills.variance == pytest.approx(exact.variance, rel=0.1)
    assert (summary.records == own.outcomes().records()).all()


@pytest.mark.statistical
def test_a_new_version_is_placed_as_well_as_by_a_round_robin_with_a_twentieth_of_its_games():
    placed, afresh, games = zip(*(trial for seed in range(4) for trial in misplacements(seed, 1.0)), strict=True)
    assert max(games) <= 30 * 29 * 100 / 20
    assert fmean(placed) <= fmean(afresh) + 0.2


@pytest.mark.statistical
def test_handing_in_the_same_bot_again_is_no_way_up(monkeypatch):
    def mean_rank():
        return fmean(
            rank_of_a_gambler(seed, content_with=2, bots=6, nights=8, games=600, deals=20) for seed in range(24)
        )

    guarded = mean_rank()
    monkeypatch.setattr(summary, "SIGNIFICANT_ERRORS", 0)
    assert mean_rank() < 2.9 and guarded > 3.1  # Among six equals, 3.5 is fair.


def test_a_real_gain_is_credited_in_full():
    term = Term([0.0] * 6, np.random.default_rng(0)).night(3000)
    term.submit(0.4)
    (row, *_), skills = term.night(3000).rows(), term.summary.skills()
    assert (row.rank, row.mu) == (1, skills.mu[-1])
    score = summary.expected_score(skills, 6, 0)
    assert 0.5 < score.low < 0.61 < score.high
