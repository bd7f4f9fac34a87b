"""Compares statistics of random play with those of an independent implementation of each game's rules.

The reference values come from 60,000 games of 4 Armies and 40,000 of Reinforcements. The environment variable
REFERENCE_GAMES sets how many games these tests play.
"""

import os
import random
from collections import defaultdict
from math import hypot
from statistics import fmean, stdev

import pytest

import arena

pytestmark = pytest.mark.statistical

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


@pytest.mark.parametrize(
    ("option", "choice", "rounds"),
    [
        ("hands", "deck", 23.7),
        ("powers", "battle", 23.9),
        ("powers", "off", 18.2),
        ("revive", "optional", 21.7),
        ("revive", "all", 24.0),
    ],
)
def test_each_variant_lasts_as_long_as_in_the_independent_implementation(option, choice, rounds):
    """Each reference mean comes from 3,000 games, and has a standard error of about 0.17."""
    rng, lengths = random.Random(0), []
    for seed in range(GAMES // 2):
        (state := arena.new_game("four-armies", seed=seed, **{option: choice})).playout(rng)
        lengths.append(state.figures["rounds"])
    assert fmean(lengths) == pytest.approx(rounds, abs=3 * hypot(0.17, stdev(lengths) / len(lengths) ** 0.5))
