"""The evaluation, and the chances that luck is measured against. These are exact, so they need few games."""

from collections import Counter
from functools import partial
from math import comb
from random import Random

import numpy as np
import pytest

import arena
from arena.engine import lookahead
from arena.engine.evaluation import evaluation_of
from arena.engine.luck import new_luck
from arena.engine.luck_analysis import measure_pair_luck
from arena.entrants.kinds.installed import plays_at_random
from arena.games import DEFAULT_GAMES
from arena.games.four_armies import Card
from arena.league.entrants import entrant_from_argument
from arena.plugins.games import get_game
from arena_bots.tactician.four_armies import battle_outcomes
from tests.games.walks import walk


def battle():
    armies = [{"suit": "hearts", "hand": "2H 3H", "fought": "9H"}, {"suit": "spades", "hand": "2S 4S 10S"}]
    return arena.load_position(
        {"game": "four-armies", "phase": "defend", "to_move": 1, "attacking": "9H", "armies": armies}
    )


def damages(states):
    views = [state.view(0) for state in states]
    return Counter((9 - view.health(Card(9, "hearts")), 10 - view.health(Card(10, "spades"))) for view in views)


def outcomes(state, move, count, key=b"other"):
    """Each sampled state, as often as its weight says."""
    after = state.copy()
    after.play(move)
    states, weights = lookahead.OutcomeSampler(state._setup, key).sample(lookahead.Step(state, move, after), count)
    unit = sum(weights) // count
    return [state for state, weight in zip(states, weights, strict=True) for _ in range(weight // unit)]


@pytest.mark.parametrize("seed", range(3))
def test_36_samples_of_a_battle_have_its_exact_odds(seed):
    ways = battle_outcomes(Card(9, "hearts"), Card(10, "spades"), False, True)
    exact = {(taken, dealt): round(36 * chance) for chance, taken, dealt in ways}
    state = battle()
    move = state.legal_moves[-1]
    assert damages(outcomes(state, move, 36, bytes([seed]))) == exact
    assert damages(lookahead.play_each_move(state.view(1).sample_states(Random(seed), 36), [move])) == exact


@pytest.mark.parametrize("options", [{}, {"damage": "margin"}, {"powers": "off"}])
def test_the_sampled_damages_follow_the_powers_and_the_options(options):
    state, cards = arena.new_game("four-armies", **options), (Card(9, "clubs"), Card(10, "diamonds"))
    ways = Counter()
    for chance, taken, dealt in battle_outcomes(*cards, "damage" in options, "powers" not in options):
        ways[dealt - taken] += round(144 * chance)
    assert Counter(state.possible_damages(0, cards[0], 1, cards[1]).as_list()) == ways


def test_the_samples_of_a_new_round_have_every_hand_once():
    state = arena.new_game("four-armies", seed=1)
    state.play(state.legal_moves[0])
    hands = {tuple(future.view(0).hand) for future in outcomes(state, state.legal_moves[0], comb(13, 3))}
    assert len(hands) == comb(13, 3) and {len(hand) for hand in hands} == {3}


def test_the_samples_of_a_draw_have_each_card_of_the_pile_once():
    kingdoms = [
        {"hand": "red-1", "stacks": ["red-2"]},
        {"hand": "blue-1 blue-2 blue-3 blue-4", "stacks": ["red-3"]},
    ]
    state = arena.load_position({"game": "reinforcements", "kingdoms": kingdoms})
    held = Counter(state.view(1).hand)
    futures = outcomes(state, state.legal_moves[-1], state.table.draw_pile.size)
    drawn = Counter(card for future in futures for card in Counter(future.view(1).hand) - held)
    assert drawn == Counter(state.view(0).unseen) - held - Counter([state.view(1).kingdoms[1].stacks[0].cards[0]])


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_a_step_has_chance_wherever_other_luck_would_change_it(game):
    setup, rng = get_game(game).setup(3, {}), Random(0)
    state, moves, could_differ = setup.start(b"key"), [], []
    while not state.is_over and len(moves) < 80:
        moves.append(rng.choice(state.legal_moves))
        others = outcomes(state, moves[-1], 6)
        could_differ.append(len({tuple(other.view(seat).hand for seat in range(3)) for other in others}) > 1)
        state.play(moves[-1])
    _, *steps = lookahead.replay_steps(setup, b"key", list(setup.game.catalogue.codes(moves)))
    assert any(could_differ) and not all(step.has_chance for step in steps)
    assert all(step.has_chance for step, differs in zip(steps, could_differ, strict=True) if differs)


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_the_evaluation_sees_neither_the_seed_nor_a_piles_order(game):
    evaluation = evaluation_of(get_game(game))
    for state in [state.copy() for state in walk(game, 2, 3)][:-1:20]:
        other = state._bare_clone(new_luck(b"other", state._setup.streams))
        other.shuffle_unseen()
        assert (evaluation.rows([other]) == evaluation.rows([state])).all()


def test_a_seat_has_no_luck_after_its_forfeit():
    setup = get_game("four-armies").setup(3, {"max_rounds": 2})
    state, codes = setup.start(b"key"), []
    while not state.is_over:
        codes += setup.game.catalogue.codes(state.legal_moves[:1])
        state.play(state.legal_moves[0])
    luck = partial(measure_pair_luck, evaluation_of(setup.game), setup, b"key")
    whole, until_then, forfeited = luck(codes), luck(codes[:7]), luck(codes, forfeits={2: 7})
    assert forfeited == pytest.approx(np.array([whole[0], *until_then[1:]]), abs=1e-5)
    assert whole[1] != pytest.approx(until_then[1], abs=1e-3)


def test_winning_chances_follow_the_cards_and_not_the_seat():
    strong, weak = {"suit": "hearts", "hand": "2H 3H 4H"}, {"suit": "clubs", "hand": "2C 3C 4C"}
    weak["health"] = {"KC": 1, "QC": 0, "JC": 0, "10C": 0}
    tables = [{"armies": [strong, weak], "to_move": 0}, {"armies": [weak, strong], "to_move": 1}]
    one, other = arena.winning_chances([arena.load_position({"game": "four-armies", **own}) for own in tables])
    assert one[0] > 0.9
    assert one == pytest.approx(other[::-1], abs=1e-5)


def test_the_danger_to_an_attacking_card_follows_the_defenders_hand():
    def attackers_features(defender):
        armies = [{"suit": "hearts", "hand": "2H 3H", "fought": "9H"}]
        armies += [{"suit": "spades", "hand": defender}, {"suit": "clubs", "hand": "2C 3C QC"}]
        battle = {"phase": "defend", "to_move": 1, "attacking": "9H", "armies": armies}
        state = arena.load_position({"game": "four-armies", "players": 3, **battle})
        return evaluation_of(get_game("four-armies")).rows([state])[0, 0].tolist()

    # The bystander's Queen is the best defence at the table, and its attack is the best too.
    assert attackers_features("2S 3S 4S") != attackers_features("2S 3S 10S")


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_a_seat_that_is_out_has_no_chance_and_the_end_is_certain(game):
    walks = ([state.copy() for state in walk(game, 3, seed)][-2:] for seed in range(20))
    states = next(last for last in walks if sorted(last[1].ranks) == [1, 2, 3])
    before, after = arena.winning_chances(states)
    ranks = np.array(states[1].ranks)
    assert before[ranks == 3] < 1e-9 and after == pytest.approx(1.0 * (ranks == 1), abs=1e-9)
    before, after = arena.expected_ranks(states)
    assert before[ranks == 3] == 3 and before.sum() == pytest.approx(6) and after.tolist() == ranks.tolist()


def test_the_seats_that_are_out_keep_their_order_and_capped_seats_share_their_places():
    kingdoms = [{"hand": "red-1", "stacks": ["red-2"]}, {"stacks": []}, {"stacks": []}, {"stacks": ["blue-2"]}]
    position = {"game": "reinforcements", "players": 4, "kingdoms": kingdoms, "fallen": [2, 1], "turn": 400}
    state = arena.load_position(position)
    assert arena.expected_ranks([state])[0, 1:3].tolist() == [3, 4]
    state.play("end")
    assert arena.expected_ranks([state])[0] == pytest.approx([1.5, 3, 4, 1.5])


def test_winning_chances_refuses_what_is_no_list_of_alike_states():
    state = arena.new_game("four-armies")
    for given, error in (
        (state, TypeError),
        ([state.view(0)], TypeError),
        ([state, arena.new_game("four-armies", 3)], ValueError),
    ):
        for function in (arena.winning_chances, arena.expected_ranks):
            with pytest.raises(error, match=function.__name__):
                function(given)
    assert arena.expected_ranks([]).shape == arena.winning_chances([]).shape == (0, 0)


def test_the_choices_of_a_seat_that_plays_at_random_are_chance_too():
    setup = get_game("four-armies").setup(2, {})
    _, step = lookahead.replay_steps(setup, b"key", [0], random_seats=[0])
    states, weights = lookahead.OutcomeSampler(setup, b"key").sample(step, 5)
    assert len({state.view(0).armies[0].suit for state in states}) == len(states) == 4 and len(set(weights)) == 1
    assert step.has_chance and not lookahead.replay_steps(setup, b"key", [0], random_seats=[1])[1].has_chance


def test_only_our_own_random_is_trusted_to_play_at_random(tmp_path):
    (tmp_path / "random.py").write_text("from arena_bots.uniform import Uniform\nclass Mine(Uniform): pass")
    bots = ("random", "greedy", str(tmp_path / "random.py"))
    assert [plays_at_random(entrant_from_argument(bot, print).identity()) for bot in bots] == [True, False, False]
