"""Every ordinary source of random numbers differs from game to game, and a seeded league still repeats."""

import re

import pytest

from tests.organiser import BRIEF

KEYS = {"games": "four-armies", "deals": 12, "options": BRIEF}  # More than one block, so several forks.
SOURCES = {
    "random": ("import random", "random.random()"),
    "random, imported by name": ("from random import random", "random()"),
    "random, seeded at import": ("import random; random.seed(1)", "random.random()"),
    "a seeded Random": ("import random; rng = random.Random(1)", "rng.random()"),
    "numpy": ("import numpy.random", "numpy.random.random()"),
    "numpy, imported in a game": ("", "__import__('numpy').random.random()"),
    "a seeded Generator": ("import numpy; rng = numpy.random.default_rng(1)", "rng.random()"),
    "a seeded RandomState": ("import numpy; rng = numpy.random.RandomState(1)", "rng.random()"),
}
UNSEEDED = {
    "a Random": ("import random; rng = random.Random()", "rng.random()"),
    "a Generator": ("import numpy; rng = numpy.random.default_rng()", "rng.random()"),
}


def draws(organiser, source, stem="league"):
    """Returns the first number of each game."""
    top, draw = source
    bot = organiser.bot("plain", top=top, body=f"def start(self, view): print('drew', float({draw}))")
    organiser.play(stem, bots=["random", bot], **KEYS)
    return re.findall(r"drew (\S+)", organiser.log("plain", stem))


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_differs_in_every_game_and_repeats_with_the_seed(organiser, name):
    numbers = draws(organiser, SOURCES[name])
    assert len(set(numbers)) == 24
    organiser.env["ARENA_WARM_MB"] = "0"
    assert draws(organiser, SOURCES[name], "cold") == numbers


@pytest.mark.parametrize("name", UNSEEDED)
def test_a_generator_from_before_the_fork_differs_in_every_game(organiser, name):
    assert len(set(draws(organiser, UNSEEDED[name]))) == 24


def test_two_generators_of_one_bot_give_different_numbers(organiser):
    top = "import random; a, b = random.Random(1), random.Random(2)"
    assert set(draws(organiser, (top, "len({a.random(), b.random(), random.random(), self.rng.random()})"))) == {
        "4.0"
    }


def test_debug_gives_a_bot_the_numbers_that_it_had(organiser):
    organiser.play(
        bots=["random", organiser.bot("plain", "return random.choice(view.legal_moves)", "import random")]
    )
    assert organiser.arena("debug", "league", 3, "--bot", "plain").stdout.splitlines()[1:] == [
        "No exception and no illegal move."
    ]
