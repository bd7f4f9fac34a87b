"""The Gymnasium environments."""

import pickle
import re
from itertools import groupby

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import SyncVectorEnv

import arena
from arena.games import DEFAULT_GAMES
from arena.training import gym_env, vector_env
from tests.organiser import ROOT

SHORT = {"four-armies": {"max_rounds": 2}, "reinforcements": {"max_turns": 6}}


def play_to_the_end(env):
    while True:
        _, reward, terminated, truncated, info = env.step(env.action_masks().nonzero()[0][-1])
        if terminated or truncated:
            return reward, terminated, truncated, info
        assert reward == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_gymnasiums_own_check_passes_without_a_warning(game, players):
    check_env(gym_env(game, players, opponents=["random", "greedy"]))


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_a_bot_gets_the_same_observation_and_actions(game):
    env = gym_env(game, 3)
    observation, _ = env.reset(seed=1)
    for _ in range(6):
        view = env.view()
        assert observation.tolist() == pytest.approx(view.encode()) and view == env.state().view(view.seat)
        assert env.action_masks().nonzero()[0].tolist() == sorted(view.legal_actions)
        assert tuple(env.moves[action] for action in view.legal_actions) == view.legal_moves
        observation, *_ = env.step(view.legal_actions[0])


def test_the_seat_rotates_whether_or_not_each_reset_has_a_seed():
    env = gym_env("four-armies", 3)
    assert [env.reset(seed=seed)[1]["seat"] for seed in (0, 1, 2, 4, None, None, None)] == [0, 1, 2, 1, 2, 0, 1]
    assert env.view().seat == 1


def test_a_lost_game_is_terminated():
    env = gym_env("reinforcements", opponents="tactician")
    env.reset(seed=0)
    assert play_to_the_end(env) == (-1, True, False, {"seat": 0, "rank": 2, "illegal_action": False})
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize(("survivors", "rewards"), [("tied", {0}), ("ranked", {-1, 1})])
def test_a_capped_game_is_truncated_and_has_the_reward_of_its_ranks(survivors, rewards):
    env, found = gym_env("four-armies", opponents="greedy", max_rounds=1, survivors=survivors), set()
    for seed in range(12):
        env.reset(seed=seed)
        reward, terminated, truncated, _ = play_to_the_end(env)
        assert truncated == (not terminated) == all(army.king_alive for army in env.view().armies)
        found |= {reward} if truncated else set()
    assert rewards <= found <= rewards | {0}


def test_a_learner_that_is_out_is_terminated_although_the_others_reach_the_cap():
    env = gym_env("four-armies", 4, max_rounds=3)
    for seed in range(100):
        env.reset(seed=seed)
        _, terminated, truncated, info = play_to_the_end(env)
        if info["rank"] > 1 and env.view().ranks.count(1) > 1:
            break
    assert (info["rank"] > 1, terminated, truncated) == (True, True, False)


def test_an_illegal_action_loses_the_game():
    env = gym_env("reinforcements", 3)
    env.reset(seed=1)
    _, *result = env.step(env.action_masks().argmin())
    assert result == [-1, True, False, {"seat": 1, "rank": 3, "illegal_action": True}]


def test_an_illegal_action_can_raise_instead_and_then_changes_no_game():
    envs = vector_env("four-armies", 2, illegal_action="raise")
    envs.reset(seed=1)
    views, masks = envs.views(), envs.action_masks()
    with pytest.raises(arena.IllegalMove, match=r"action 282 \(revive 6S\) is not legal in game 1"):
        envs.step([masks[0].argmax(), 282])
    assert envs.views() == views


@pytest.mark.parametrize("action", [-1, 283, 1.0, "choose hearts", None, [0, 1], True, 10**30])
def test_what_is_not_an_action_always_raises(action):
    env = gym_env("four-armies")
    env.reset(seed=0)
    with pytest.raises(arena.IllegalMove, match="expected a whole number from 0 to 282"):
        env.step(action)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_the_vector_environment_equals_gymnasiums_own_over_single_ones(game, mode):
    keywords = {"players": 3, "opponents": ["random", "greedy"], **SHORT[game]}
    ours = vector_env(game, 3, autoreset_mode=mode, **keywords)
    theirs = SyncVectorEnv([lambda: gym_env(game, **keywords)] * 3, autoreset_mode=mode)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert (ours.reset(seed=5)[0] == theirs.reset(seed=5)[0]).all()
    rng, endings = np.random.default_rng(0), np.zeros(2)
    for _ in range(40):
        masks = ours.action_masks()
        assert (masks == theirs.call("action_masks")).all()
        actions = (rng.random(masks.shape) * (masks | (rng.random((3, 1)) < 0.05))).argmax(axis=1)
        (*arrays, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
        assert all((one == other).all() for one, other in zip(arrays, expected, strict=True))
        assert infos.keys() - {"seat", "_seat"} == expected_infos.keys() - {"seat", "_seat"}
        for one, other in zip(infos.get("final_obs", []), expected_infos.get("final_obs", []), strict=True):
            assert np.array_equal(one, other)
        endings += np.sum(arrays[2:], axis=1)
    assert endings.all()
    for seed in (None, [7, 8, 9]):
        one, other = (envs.reset(seed=seed, options={"reset_mask": np.arange(3) > 0})[0] for envs in (ours, theirs))
        assert (one == other).all()


def test_a_pickled_environment_is_a_new_one_with_the_same_settings():
    env = gym_env("four-armies", 3, opponents="greedy", revive="optional")
    clone = pickle.loads(pickle.dumps(env))
    assert clone.action_space.n == 284 and (clone.reset(seed=2)[0] == env.reset(seed=2)[0]).all()


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"num_envs": 0}, "num_envs: expected a whole number from 1"),
        ({"opponents": []}, "Give at least one bot"),
        ({"opponents": {1: "greedy"}}, "Give a list of bots"),
        ({"opponents": "gredy"}, "greedy"),
        ({"illegal_action": "ignore"}, "lose"),
        ({"autoreset_mode": "Disabled"}, "NextStep"),
        ({"max_turn": 3}, 'Did you mean "max_turns"'),
        ({"opponent": "greedy"}, 'no keyword of vector_env or option .* Did you mean "opponents"'),
        ({"illegalAction": "raise"}, "Write illegal_action"),
        ({"seed": 1}, r"Pass it to reset\(seed="),
        ({"render_mode": "ansi"}, "use gym_env"),
        ({"options": {"max_turns": 3}}, "as a keyword of its own"),
        ({"max_turns": True}, "Give a whole number"),
    ],
)
def test_a_wrong_argument_is_explained(keywords, words):
    with pytest.raises(ValueError, match=words):
        vector_env("reinforcements", **{"num_envs": 2, **keywords})


def test_numbers_may_be_numpy_integers():
    envs = vector_env("reinforcements", np.int64(2), np.int32(3), max_turns=np.int64(30))
    envs.reset(seed=1)
    assert [(view.players, view.options["max_turns"]) for view in envs.views()] == [(3, 30)] * 2


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_the_docs_give_the_range_of_each_kind_of_action(game):
    page, moves = (ROOT / "docs/authors/training.md").read_text(), gym_env(game).moves
    assert f": {len(moves):,} actions" in page
    for _, group in groupby(enumerate(moves), lambda item: (type(item[1]), getattr(item[1], "totem", None))):
        first, *rest = (action for action, _ in group)
        numbers = f"{first} to {rest[-1]}" if rest else first
        assert re.search(rf"\| {numbers} \| `{moves[first]}`", page), moves[first]
