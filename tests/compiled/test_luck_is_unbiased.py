"""Luck has a mean of 0, whoever plays and whatever the evaluation says. Each match is seeded."""

from random import Random

import numpy as np
import pytest

import arena
from arena.engine.evaluation import Evaluation
from arena.engine.luck_analysis import measure_pair_luck
from arena.league.entrants import entrant_from_argument
from arena.plugins.games import get_game
from arena.tools.versus import Match, MatchConfig
from arena_bots.greedy import Greedy


def assert_is_nothing_but_noise(lucks):
    assert np.std(lucks) > 0.01
    assert abs(np.mean(lucks)) < 3 * np.std(lucks) / len(lucks) ** 0.5


def played(organiser, first, second, game, players, deals):
    bots = (entrant_from_argument(str(bot), print) for bot in (first, second))
    match = Match(*bots, MatchConfig(game=game, players=players, deals=deals, seed=1), lambda _: None, print)
    match.play(organiser.folder, 1, keeps_last_match=False)
    return match, match._scores.plain_scores[game], match._scores.adjusted_scores[game]


@pytest.mark.parametrize(
    ("first", "second", "game", "players", "deals"),
    [
        ("greedy", "random", "four-armies", 2, 40),
        ("greedy", "random", "reinforcements", 2, 80),
        ("tactician", "greedy", "reinforcements", 3, 25),
    ],
)
def test_adjusted_and_plain_agree_for_a_lopsided_pair_and_at_three_seats(
    organiser, first, second, game, players, deals
):
    _, plain, adjusted = played(organiser, first, second, game, players, deals)
    assert plain.mean() > 0.6
    assert_is_nothing_but_noise(plain - adjusted)


def test_they_agree_for_a_bot_that_forfeits_whenever_it_has_been_unlucky(organiser):
    """Dropping its forfeits, or their luck, would show here."""
    sore = organiser.bot("sore", "assert view.round < 2 or view.armies[view.seat].health[12] > 5")
    match, plain, adjusted = played(organiser, organiser.folder / sore, "random", "four-armies", 2, 40)
    assert match.faults["sore"] > 20 and len(plain) == 40
    assert_is_nothing_but_noise(plain - adjusted)


class Superstitious(Evaluation):
    """Wildly wrong, and swayed by every card."""

    def strengths(self, states):
        views = [[state.view(seat) for seat in range(2)] for state in states]
        first = np.array([[sum(card.number**2 % 7 for card in view.hand) / 2 for view in row] for row in views])
        return np.stack([first, 0 * first], axis=2)[..., None]


@pytest.mark.parametrize(
    ("game", "options"), [("four-armies", {"max_rounds": 2}), ("reinforcements", {"max_turns": 4})]
)
def test_a_wrong_evaluation_adds_noise_and_no_bias(game, options):
    setup, rng, lucks = get_game(game).setup(2, options), Random(0), []
    for deal in range(250):
        state, moves = setup.start(key := b"deal %d" % deal), []
        while not state.is_over:
            moves.append(rng.choice(state.legal_moves) if state.to_move else Greedy().choose(state.view(0)))
            state.play(moves[-1])
        codes = list(setup.game.catalogue.codes(moves))
        lucks.append(measure_pair_luck(Superstitious(), setup, key, codes, random_seats=[1]))
    assert_is_nothing_but_noise(lucks)


def test_taking_out_the_luck_narrows_the_interval_and_brings_the_verdict_sooner():
    match = {"game": "four-armies", "seed": 1, "workers": 1}
    adjusted, plain = (arena.versus("tactician", "greedy", luck=luck, **match) for luck in (True, False))
    assert adjusted.verdict == plain.verdict == "better" and plain.adjusted is None
    assert adjusted.games < plain.games / 2
    assert adjusted.adjusted["high"] - adjusted.adjusted["low"] < (adjusted.high - adjusted.low) / 2


@pytest.mark.parametrize("game", ["four-armies", "reinforcements"])
def test_champion_beats_greedy_even_in_haste(game):
    assert arena.versus("champion:effort=200", "greedy", game=game, deals=12, seed=1).adjusted["low"] > 0.5
