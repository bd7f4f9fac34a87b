"""Each game as a PettingZoo AEC environment. Needs the `training` extra."""

from functools import partial
from random import Random
from typing import Any

import numpy as np

from arena import advice
from arena.engine.moves import IllegalMove
from arena.plugins.games import get_game, new_game

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError(
        f"arena.training needs PettingZoo. Install it with:\n  {advice.install('pettingzoo')}"
    ) from error

__all__ = ["env"]


def env(game: str, players: int = 2, render_mode: str | None = None, **options: object) -> Any:
    """Observations are `view.encode()` with an action mask. At the end, rewards run from 1 down to -1."""
    return OrderEnforcingWrapper(_Environment(game, players, render_mode, options))


class _Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, game: str, players: int, render_mode: str | None, options: dict[str, Any]) -> None:
        super().__init__()
        rules = get_game(game)
        self.metadata = {"name": f"{rules.id}_v{rules.rules_version}", "render_modes": ["ansi"]}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self._new_game = partial(new_game, game, players, **options)
        self._state = self._new_game(seed=0)
        self._moves = [move for move in rules.catalogue.moves if move is not None]
        self._seeds = Random()
        size, actions = len(self._state.view(0).encode()), len(self._moves)
        self._action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self._observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self._observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._seeds = Random(int(seed))
        self._state = self._new_game(seed=self._seeds.getrandbits(64))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._state.to_move or 0]

    def observe(self, agent: str) -> dict[str, Any]:
        view = self._state.view(self.possible_agents.index(agent))
        mask = np.zeros(len(self._moves), np.int8)
        mask[list(view.legal_actions)] = 1
        return {"observation": np.array(view.encode(), np.float32), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self._state.is_over:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self._moves):
            raise IllegalMove(f"{action} is no action. Choose one whose action_mask is 1.")
        self._state.play(self._moves[action])
        if (ranks := self._state.ranks) is None:
            self.agent_selection = self.agents[self._state.to_move or 0]
            return
        for agent, own in zip(self.agents, ranks, strict=True):
            self.rewards[agent] = sum((own < other) - (own > other) for other in ranks) / (len(ranks) - 1)
            # The cap is a rule of the game, and shows in the observation, so it ends an episode like a win.
            self.terminations[agent] = True
        self._accumulate_rewards()

    def render(self) -> str:
        return "\n".join(map(str, self._state.view(self._state.to_move or 0).history))

    def close(self) -> None:
        pass
