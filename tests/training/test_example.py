"""The plugin in examples/cardbot-learner. Its training needs PyTorch, so no test runs that."""

import pytest

from arena.games import DEFAULT_GAMES
from arena.training import gym_env
from tests.games.four_armies.test_variants import dead_spades
from tests.organiser import ROOT


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_the_shipped_weights_beat_random_play(monkeypatch, game):
    monkeypatch.syspath_prepend(ROOT / "examples/cardbot-learner")
    from cardbot_learner import Learner

    env, rewards = gym_env(game), []
    for seed in range(20):
        env.reset(seed=seed)
        while env.view().ranks is None:
            _, reward, *_ = env.step(env.moves.index(Learner().choose(env.view())))
        rewards.append(reward)
    assert rewards.count(1) >= 16


def test_it_leaves_out_an_action_that_it_has_not_learnt(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/cardbot-learner")
    from cardbot_learner import Learner

    view = dead_spades(3, "optional").view(0)
    assert Learner().choose(view) in view.legal_moves[:-1]
