"""Tests that the `ismcts` evaluation predicts the winner, and that the search uses the evaluation."""

from random import Random
from statistics import fmean

import pytest

import arena
from arena.games import DEFAULT_GAMES
from arena_bots.ismcts import Ismcts, clock, evaluation
from arena_bots.tactician import ranked_moves

pytestmark = pytest.mark.parametrize("game", DEFAULT_GAMES)


def positions(game, seed):
    """Yield each state of a game of `tactician` against itself. The same object is changed in place."""
    state = arena.new_game(game, seed=seed, **({"suits": "dealt"} if game == "four-armies" else {}))
    while not state.is_over:
        yield state
        state.play(ranked_moves(state.view(state.to_move))[0])
    yield state


def test_the_evaluation_predicts_the_winner_better_than_a_coin(game):
    errors = []
    for seed in range(60):
        chances = {}
        for state in positions(game, seed):
            view = state.view(0)
            if not state.is_over and clock(view) and clock(view) not in chances:
                chances[clock(view)] = evaluation.winning_chances(state, view)[0]
        won = (state.ranks[0] == 1) / state.ranks.count(1)
        errors.append(fmean((chance - won) ** 2 for chance in chances.values()))
    assert fmean(errors) < 0.22  # A constant gets 0.25.


def test_the_search_overrules_the_tactician_where_no_ending_is_in_sight(game):
    """With a constant evaluation, all moves would tie in the first round, and the first would be played."""
    bot, overruled = Ismcts(), []
    bot.rng, bot.settings = Random(0), {"iterations": 24}
    for seed in range(8):
        for state in positions(game, seed):
            view = state.view(state.to_move)
            if clock(view) > 1:
                break
            bot.start(view)
            overruled.append(bot.choose(view) != ranked_moves(view)[0])
    assert 0.1 < fmean(overruled) < 0.9
