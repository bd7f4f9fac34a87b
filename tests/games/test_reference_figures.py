"""Random play against the figures of an independent implementation of each game's rules.

Those rest on 60,000 games of 4 Armies and 40,000 of Reinforcements. REFERENCE_GAMES sets how many are played.
"""

import os
import random
from collections import defaultdict
from statistics import fmean, stdev

import pytest

import arena

pytestmark = pytest.mark.slow

GAMES = int(os.environ.get("REFERENCE_GAMES", 2000))
REFERENCE = {
    "four-armies": {
        "decisions": 97.45,
        "rounds": 23.08,
        "battles": 45.42,
        "seat 0": 0.502,
        "hearts": 0.621,
        "spades": 0.311,
        "diamonds": 0.432,
        "clubs": 0.634,
    },
    "reinforcements": {
        "decisions": 79.96,
        "turns": 37.18,
        "attacks": 20.63,
        "ties": 2.97,
        "reveals": 1.044,
        "totems": 0.165,
        "seat 0": 0.531,
    },
}


@pytest.mark.parametrize("game", REFERENCE)
def test_random_play_is_within_four_standard_errors(game):
    rng, seen = random.Random(0), defaultdict(list)
    for seed in range(GAMES):
        state, decisions = arena.new_game(game, seed=seed), 0
        while not state.is_over:
            state.play(rng.choice(state.legal_moves))
            decisions += 1
        figures = {**state.figures, "decisions": decisions, "seat 0": state.ranks[0] == 1}
        figures |= {suit: state.ranks[seat] == 1 for seat, suit in enumerate(figures.pop("suits", []))}
        for name, value in figures.items():
            seen[name].append(float(value))
    assert seen.keys() == REFERENCE[game].keys()
    for name, values in seen.items():
        assert fmean(values) == pytest.approx(REFERENCE[game][name], abs=4 * stdev(values) / len(values) ** 0.5), (
            name
        )
