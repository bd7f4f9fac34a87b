"""Reinforcement learning environments for each game. docs/authors/training.md explains them."""

from arena import advice

try:
    import gymnasium.vector  # noqa: F401
    import pettingzoo  # noqa: F401
except ImportError as error:
    command = advice.pip_install_command("pettingzoo")
    raise ImportError(f"arena.training needs Gymnasium and PettingZoo. Install both with:\n  {command}") from error

from arena.training.multi_agent import _Environment as _Environment  # Pickled environments refer to this name.
from arena.training.multi_agent import env
from arena.training.single_agent import gym_env, vector_env

__all__ = ["env", "gym_env", "vector_env"]
