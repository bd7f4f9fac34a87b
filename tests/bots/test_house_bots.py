"""Quick, seeded versions of the matches in docs/authors/strategy.md."""

from collections import Counter
from copy import copy
from itertools import cycle

import pytest

import arena
from arena.games import DEFAULT_GAMES
from arena_bots.champion import Champion
from arena_bots.greedy import Greedy
from arena_bots.ismcts import Ismcts
from arena_bots.tactician import Tactician
from tests.games.walks import VARIANTS, walk

FAST_ISMCTS = {"name": "ismcts", "bot": "ismcts", "settings": {"iterations": 8}}


def score(games, bot):
    own = [game for game in games if bot in game["seats"]]
    return sum((game["ranks"][game["seats"].index(bot)] == 1) / game["ranks"].count(1) for game in own) / len(own)


@pytest.mark.parametrize(
    ("better", "worse", "game", "min_score", "deals"),
    [
        ("greedy", "random", "four-armies", 0.6, 25),
        ("greedy", "random", "reinforcements", 0.8, 25),
        ("tactician", "greedy", "four-armies", 0.55, 120),
        ("tactician", "greedy", "reinforcements", 0.55, 30),
    ],
)
@pytest.mark.statistical
def test_each_bot_beats_the_one_before(organiser, better, worse, game, min_score, deals):
    assert score(organiser.play(games=game, bots=[better, worse], deals=deals), better) >= min_score


@pytest.mark.statistical
def test_ismcts_beats_random_with_few_iterations(organiser):
    assert score(organiser.play(bots=[FAST_ISMCTS, "random"], deals=10), "ismcts") >= 0.75


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_greedy_seldom_stalls_against_itself(organiser, game):
    games = organiser.play(games=game, bots=["greedy", {"name": "twin", "bot": "greedy"}], deals=50)
    assert sum(game["ending"] == "capped" for game in games) < 0.02 * len(games)


@pytest.mark.parametrize(("game", "options", "players"), VARIANTS)
def test_every_house_bot_has_a_legal_move_throughout_a_game_under_other_options(game, options, players):
    state = arena.new_game(game, players, 1, **options)
    bots = [kind.by_hand({"iterations": 2}, seed=0) for kind in (Greedy, Tactician, Ismcts)]
    for bot in bots:
        bot.start(state.view(0))
    turns = cycle([bots, bots[:2], bots[:2]])  # ismcts takes ten times as long as the others.
    while not state.is_over:
        moves = [bot.choose(state.view(state.to_move)) for bot in next(turns)]
        assert set(moves) <= set(state.legal_moves)
        state.play(moves[state.to_move % len(moves)])


@pytest.mark.parametrize(("game", "options", "players"), VARIANTS)
def test_champion_has_a_legal_move_under_other_options(game, options, players):
    bot = Champion.by_hand({"effort": 1}, seed=0)
    for state in list(map(copy, walk(game, players, 1, **options)))[:-1:9]:
        bot.start(view := state.view(state.to_move))
        assert bot.choose(view) in state.legal_moves


def test_champion_breaks_a_tie_without_favouring_a_seat():
    """Seat 0 has lost whatever it plays, so every move has the same value."""
    armies = [
        {"suit": "hearts", "hand": "AH", "health": {"KH": 0}},
        *({"suit": suit, "hand": f"2{suit[0]} 3{suit[0]}"} for suit in ("spades", "diamonds", "clubs")),
    ]
    view = arena.load_position({"game": "four-armies", "players": 4, "armies": armies}).view(0)
    targets = Counter()
    for seed in range(60):
        bot = Champion.by_hand({"effort": 3}, seed=seed)
        bot.start(view)
        targets[bot.choose(view).opponent] += 1
    assert min(targets[seat] for seat in (1, 2, 3)) >= 10


def test_champion_finishes_a_dying_opponent_when_it_can_hardly_win():
    """That hardly changes its chance of first place, but it can no longer come last."""
    kingdoms = [
        {"hand": "red-7 blue-1", "stacks": ["green-1"]},
        {"hand": "blue-5 blue-6 red-6", "stacks": [{"cards": "green-2", "turned_up": [0]}]},
        {
            "hand": "red-4 red-5",
            "stacks": [{"cards": "blue-3 blue-4 blue-6", "face_up": True}, "green-6", "green-7"],
        },
    ]
    view = arena.load_position({"game": "reinforcements", "players": 3, "kingdoms": kingdoms, "turn": 20}).view(0)
    bot = Champion.by_hand({"effort": 100}, seed=0)
    bot.start(view)
    assert str(bot.choose(view)) == "attack red-7 1:0"
