"""Exposes each game as a PettingZoo AEC environment, in which every seat can be a learner."""

from collections.abc import Mapping
from functools import partial
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from arena.api import AnyBot
from arena.engine.moves import IllegalMove, Move
from arena.engine.setup import Setup
from arena.engine.view import View
from arena.errors import InputError
from arena.plugins.games import new_game
from arena.training import conventions
from arena.training.opponents import Opponent, SeatedOpponent


def env(
    game: str,
    players: int = 2,
    render_mode: str | None = None,
    *,
    opponents: AnyBot | Mapping[int, AnyBot] | None = None,
    **options: object,
) -> Any:
    """Return an environment. An observation is `view.encode()` and an action mask. Final rewards are from -1 to 1.

    `opponents` is a bot for every seat except 0, or a dict of bots by seat. These bots play in this process, and
    are not agents of the environment.
    """
    setup = conventions.setup_for(env, game, players, options)
    conventions.check_render_mode(render_mode)
    if isinstance(opponents, list | tuple):
        raise InputError('opponents cannot be a list here. Give one bot, or a dict by seat, such as {1: "greedy"}.')
    if not isinstance(opponents, Mapping):
        opponents = dict.fromkeys(range(1, players), opponents) if opponents else {}
    if not set(opponents) < set(range(players)):
        raise InputError(
            f"opponents has the seats {list(opponents)}. Use numbers from 0 to {players - 1}, and leave one free."
        )
    bots = {seat: Opponent(bot, setup.game.id) for seat, bot in opponents.items()}
    return OrderEnforcingWrapper(_Environment(setup, render_mode, bots, options))


class _Environment(AECEnv):  # type: ignore[misc]
    def __init__(
        self, setup: Setup, render_mode: str | None, opponents: dict[int, Opponent], options: dict[str, Any]
    ) -> None:
        super().__init__()
        rules, players = setup.game, setup.players
        self.metadata = {
            "name": f"{rules.id}_v{rules.rules_version}",
            "render_modes": list(conventions.RENDER_MODES),
        }
        self.render_mode = render_mode
        self._seats = {f"player_{seat}": seat for seat in range(players) if seat not in opponents}
        self.possible_agents = list(self._seats)
        self._opponents = opponents
        self._bots: dict[int, SeatedOpponent] = {}
        self._shown = 0
        self._new_game = partial(new_game, rules.id, players, **options)
        self._state = self._new_game(seed=0)
        self._moves = rules._actions(self._state.options)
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
        self.agent_selection, self._shown = self.agents[0], 0
        self._bots = {
            seat: opponent.by_hand(seed=self._seeds.getrandbits(48)) for seat, opponent in self._opponents.items()
        }
        for seat, bot in self._bots.items():
            bot.start(self._state.view(seat))
        self._play_opponents()

    def view(self, agent: str | None = None) -> View:
        """Return an agent's view. The default agent is the one that must act."""
        return self._state.view(self._seats[agent or self.agent_selection])

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.view(agent)
        mask = np.zeros(len(self._moves), np.int8)
        mask[list(view.legal_actions)] = 1
        return {"observation": np.array(view.encode(), np.float32), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self._state.is_over:
            self._was_dead_step(action)
            return
        if action is None or isinstance(action, Move | str) or not 0 <= action < len(self._moves):
            raise IllegalMove(f"{action} is not a valid action. Choose a number whose action_mask is 1.")
        self._state.play(self._moves[action])
        self._play_opponents()

    def _play_opponents(self) -> None:
        """Play the opponents' moves until an agent must decide or the game ends."""
        state = self._state
        while (seat := state.to_move) is not None and seat in self._bots:
            state.play(self._bots[seat].choose(state.view(seat)))
        if state.ranks is None:
            self.agent_selection = f"player_{state.to_move}"
        else:
            self._finish_game(state.ranks)
        if self.render_mode == "human":
            self.render()

    def _finish_game(self, ranks: tuple[int, ...]) -> None:
        for seat, bot in self._bots.items():
            bot.finish(self._state.view(seat))
        for agent, seat in self._seats.items():
            self.rewards[agent] = conventions.reward_of(ranks, seat)
            # The turn limit is a rule, and is in the observation, so reaching it is not a truncation.
            self.terminations[agent] = True
        self._accumulate_rewards()

    def render(self) -> str | None:
        """Return the game so far, as the acting agent knows it. In "human" mode, print the new events instead."""
        if self.render_mode != "human":
            return conventions.history_text(self.view())
        self._shown = conventions.print_new_events(self.view(), self._shown)
        return None

    def close(self) -> None:
        pass
