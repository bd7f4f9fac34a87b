"""The PettingZoo environment."""

import pickle

import pytest
from pettingzoo.test import api_test, seed_test

import arena
from arena.games import DEFAULT_GAMES
from arena.training import env
from tests.games.four_armies.test_variants import dead_spades
from tests.organiser import bot_source

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(params=DEFAULT_GAMES)
def game(request):
    return request.param


@pytest.mark.parametrize("players", [2, 3, 4])
def test_pettingzoos_own_tests_pass(game, players):
    api_test(env(game, players), num_cycles=300)
    seed_test(lambda: env(game, players), num_cycles=100)


def test_a_bot_gets_the_same_encoding_and_actions(game):
    environment = env(game)
    environment.reset(seed=1)
    state, rewards = environment.unwrapped._state, {}
    for agent in environment.agent_iter():
        observation, rewards[agent], over, _, _ = environment.last()
        view = state.view(environment.possible_agents.index(agent))
        assert observation["observation"].tolist() == pytest.approx(view.encode())
        assert observation["action_mask"].nonzero()[0].tolist() == sorted(view.legal_actions)
        environment.step(None if over else view.legal_actions[0])
    assert [rewards[agent] for agent in environment.possible_agents] == [3 - 2 * rank for rank in state.ranks]


def test_a_masked_action_is_rejected(game):
    environment = env(game)
    environment.reset(seed=1)
    with pytest.raises(arena.IllegalMove):
        environment.step(int(environment.last()[0]["action_mask"].argmin()))


def test_a_pickled_environment_continues_identically(game):
    environment = env(game, render_mode="ansi")
    environment.reset(seed=1)
    environment.step(int(environment.last()[0]["action_mask"].argmax()))
    clone = pickle.loads(pickle.dumps(environment))
    for agent in environment.agent_iter():
        (seen, reward, over, *_), (clone_seen, clone_reward, *_) = environment.last(), clone.last()
        assert (agent, seen["observation"].tolist()) == (clone.agent_selection, clone_seen["observation"].tolist())
        assert reward == clone_reward
        for each in (environment, clone):
            each.step(None if over else int(seen["action_mask"].argmax()))
    environment.reset(), clone.reset()
    assert environment.render() == clone.render()
    assert environment.unwrapped._state.view(0) == clone.unwrapped._state.view(0)


def play_episode(environment, seed):
    environment.reset(seed=seed)
    rewards = {}
    for agent in environment.agent_iter():
        seen, rewards[agent], over, _, _ = environment.last()
        view = environment.view()
        assert (f"player_{view.seat}", seen["action_mask"].sum()) == (agent, len(view.legal_moves))
        environment.step(None if over else view.legal_actions[-1])
    return rewards


def test_opponents_take_seats_and_are_not_agents():
    environment = env("reinforcements", opponents="tactician")
    assert [play_episode(environment, seed) for seed in range(3)] == [{"player_0": -1}] * 3
    mixed = pickle.loads(pickle.dumps(env("four-armies", 3, opponents={0: "random"})))
    assert [play_episode(mixed, seed) for seed in range(5)] == [play_episode(mixed, seed) for seed in range(5)]
    assert set(play_episode(mixed, 0)) == {"player_1", "player_2"}
    assert pickle.loads(pickle.dumps(mixed)).view("player_1") == mixed.view("player_1")
    with pytest.raises(ValueError, match="leave one free"):
        env("four-armies", opponents={0: "random", 1: "random"})
    with pytest.raises(ValueError, match="or a dict by seat"):
        env("four-armies", opponents=["random"])


def test_each_seat_has_its_own_copy_of_a_file_and_pickling_it_is_explained(tmp_path):
    top = "SEATS = set()"
    choose = "SEATS.add(view.seat); assert len(SEATS) == 1; return view.legal_moves[0]"
    (tmp_path / "lonely.py").write_text(bot_source(choose, top=top))
    environment = env("four-armies", 3, opponents=tmp_path / "lonely.py", max_rounds=1)
    assert play_episode(environment, 1) == {"player_0": 0}
    with pytest.raises(ValueError, match="Import its class"):
        pickle.dumps(environment)


def test_each_render_mode_is_honoured_or_rejected(capsys):
    play_episode(environment := env("four-armies", render_mode="ansi", opponents="random"), 1)
    assert capsys.readouterr().out == ""
    play_episode(env("four-armies", render_mode="human", opponents="random"), 1)
    assert capsys.readouterr().out == environment.render() + "\n"
    with pytest.raises(ValueError, match='Choose from: "ansi", "human"'):
        env("four-armies", render_mode="rgb_array")


def test_passing_is_one_more_action_only_where_it_can_be_legal():
    default, optional = (
        env("four-armies", revive=choice).action_space("player_0").n for choice in ("one", "optional")
    )
    assert dead_spades(3, "optional").view(0).legal_actions[-1] == default == optional - 1
