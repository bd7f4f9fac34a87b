import pickle

import pytest
from pettingzoo.test import api_test, seed_test

import arena
from arena.games import RELEASED
from arena.training import env
from tests.games.four_armies.test_readings import dead_spades

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(params=RELEASED)
def game(request):
    return request.param


@pytest.mark.parametrize("players", [2, 3, 4])
def test_pettingzoos_own_tests_pass(game, players):
    api_test(env(game, players), num_cycles=300)
    seed_test(lambda: env(game, players), num_cycles=100)


def test_a_bot_gets_the_same_encoding_and_actions(game):
    table = env(game)
    table.reset(seed=1)
    state, rewards = table.unwrapped._state, {}
    for agent in table.agent_iter():
        observation, rewards[agent], over, _, _ = table.last()
        view = state.view(table.possible_agents.index(agent))
        assert observation["observation"].tolist() == pytest.approx(view.encode())
        assert observation["action_mask"].nonzero()[0].tolist() == sorted(view.legal_actions)
        table.step(None if over else view.legal_actions[0])
    assert [rewards[agent] for agent in table.possible_agents] == [3 - 2 * rank for rank in state.ranks]


def test_a_masked_action_is_refused(game):
    table = env(game)
    table.reset(seed=1)
    with pytest.raises(arena.IllegalMove):
        table.step(int(table.last()[0]["action_mask"].argmin()))


def test_a_pickled_environment_plays_on_alike(game):
    table = env(game, render_mode="ansi")
    table.reset(seed=1)
    table.step(int(table.last()[0]["action_mask"].argmax()))
    twin = pickle.loads(pickle.dumps(table))
    for agent in table.agent_iter():
        (seen, reward, over, *_), (twins, twins_reward, *_) = table.last(), twin.last()
        assert (agent, seen["observation"].tolist()) == (twin.agent_selection, twins["observation"].tolist())
        assert reward == twins_reward
        for each in (table, twin):
            each.step(None if over else int(seen["action_mask"].argmax()))
    table.reset(), twin.reset()
    assert table.render() == twin.render() and table.unwrapped._state.view(0) == twin.unwrapped._state.view(0)


def played_out(table, seed):
    table.reset(seed=seed)
    rewards = {}
    for agent in table.agent_iter():
        seen, rewards[agent], over, _, _ = table.last()
        view = table.view()
        assert (f"player_{view.seat}", seen["action_mask"].sum()) == (agent, len(view.legal_moves))
        table.step(None if over else view.legal_actions[-1])
    return rewards


def test_house_bots_take_seats_and_are_no_agents():
    table = env("reinforcements", opponents="tactician")
    assert [played_out(table, seed) for seed in range(3)] == [{"player_0": -1}] * 3
    mixed = pickle.loads(pickle.dumps(env("four-armies", 3, opponents={0: "random"})))
    assert [played_out(mixed, seed) for seed in range(5)] == [played_out(mixed, seed) for seed in range(5)]
    assert set(played_out(mixed, 0)) == {"player_1", "player_2"}
    assert pickle.loads(pickle.dumps(mixed)).view("player_1") == mixed.view("player_1")
    with pytest.raises(ValueError, match="leave one free"):
        env("four-armies", opponents={0: "random", 1: "random"})


def test_each_render_mode_is_honoured_or_refused(capsys):
    played_out(table := env("four-armies", render_mode="ansi", opponents="random"), 1)
    assert capsys.readouterr().out == ""
    played_out(env("four-armies", render_mode="human", opponents="random"), 1)
    assert capsys.readouterr().out == table.render() + "\n"
    with pytest.raises(ValueError, match='Choose from: "ansi", "human"'):
        env("four-armies", render_mode="rgb_array")


def test_passing_is_one_more_action_only_where_it_can_be_legal():
    usual, optional = (
        env("four-armies", revive=choice).action_space("player_0").n for choice in ("one", "optional")
    )
    assert dead_spades(3, "optional").view(0).legal_actions[-1] == usual == optional - 1
