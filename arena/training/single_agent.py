"""Exposes each game as a Gymnasium environment, in which one learner plays against bots."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal

import numpy as np
from gymnasium import Env, spaces
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from arena import spelling, validation
from arena.api import AnyBot
from arena.engine.moves import IllegalMove
from arena.engine.numbers import IntList
from arena.engine.places import Array
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.engine.training_tables import Table, Tables
from arena.engine.view import View
from arena.errors import InputError
from arena.training import conventions
from arena.training.opponents import Opponent

Opponents = AnyBot | Sequence[AnyBot]
OnIllegalAction = Literal["lose", "raise"]
MAX_ENVS = 16_384


def gym_env(
    game: str,
    players: int = 2,
    *,
    opponents: Opponents = "random",
    illegal_action: OnIllegalAction = "lose",
    render_mode: str | None = None,
    **options: object,
) -> "GymEnv":
    """Return a Gymnasium Env. The learner's seat moves on by one for each game. `options` are the game's options.

    `opponents` is a Python bot as `arena.versus` takes it, or a list from which each seat draws for each game.
    An illegal action loses the game, unless `illegal_action` is "raise".
    """
    setup = conventions.setup_for(gym_env, game, players, options)
    conventions.check_render_mode(render_mode)
    arguments = {"game": game, "players": players, "opponents": opponents, "illegal_action": illegal_action}
    env = GymEnv(_Games(setup, opponents, illegal_action), render_mode)
    arguments |= {"render_mode": render_mode, **options}
    env.spec = EnvSpec(env.name, f"{__name__}:gym_env", kwargs=arguments)
    return env


def vector_env(
    game: str,
    num_envs: int,
    players: int = 2,
    *,
    opponents: Opponents = "random",
    illegal_action: OnIllegalAction = "lose",
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **options: object,
) -> "GymVectorEnv":
    """Return a Gymnasium VectorEnv of `num_envs` games, each like a `gym_env`. They all run in this process."""
    setup = conventions.setup_for(vector_env, game, players, options)
    with validation.at("num_envs"):
        num_envs = validation.whole_number(num_envs, 1, MAX_ENVS)
    modes = {mode.value: mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)}
    mode = spelling.require_match(str(getattr(autoreset_mode, "value", autoreset_mode)), modes, "autoreset_mode")
    return GymVectorEnv(_Games(setup, opponents, illegal_action), num_envs, modes[mode])


class _Games:
    """The games of either environment, with their inputs and results as arrays that have a row for each game."""

    def __init__(self, setup: Setup, opponents: Opponents, illegal_action: str) -> None:
        self._arguments = setup, opponents, illegal_action
        self._setup, rules = setup, setup.game
        self._raises = spelling.require_match(str(illegal_action), ("lose", "raise"), "illegal_action") == "raise"
        if isinstance(opponents, Mapping):
            raise InputError("opponents cannot be a dict here, since the seats rotate. Give a list of bots.")
        listed: list[Any] = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
        if not listed:
            raise InputError('opponents is empty. Give at least one bot, such as "random".')
        self._opponents = [None if bot.is_random else bot for bot in (Opponent(bot, rules.id) for bot in listed)]
        self.name = f"arena/{rules.id}-v{rules.rules_version}"
        self.moves = tuple(rules._actions(self._setup.options))
        self._size = len(self._setup.start(b"").view(0).encode())
        self.observation_space = spaces.Box(0, 1, (self._size,), np.float32)
        self.action_space = spaces.Discrete(len(self.moves))
        self._tables: Tables | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Games, self._arguments

    @property
    def tables(self) -> Tables:
        if self._tables is None:
            raise ResetNeeded("No game has begun. Call reset() first.")
        return self._tables

    def reset(self, seeds: Mapping[int, int | None], rng: np.random.Generator) -> None:
        """Start a game at each table that has an entry. Without a seed, a table goes on to its next game."""
        tables = dict(enumerate(self._tables.tables if self._tables else []))
        for index, seed in seeds.items():
            if seed is None and index in tables:
                tables[index].start_game()
            else:
                tables[index] = Table(
                    self._setup, self._opponents, int(rng.integers(2**62) if seed is None else seed)
                )
        if not self._tables or any(seed is not None for seed in seeds.values()):
            self._tables = Tables(self._setup, list(tables.values()))

    def observations(self, tables: list[Table]) -> Array:
        written = self.tables.observe(tables)
        if written.size != len(tables) * self._size:
            raise ValueError(f"`encode` of {self._setup.game.title} must always return {self._size} numbers")
        observations = np.zeros(written.size, np.float32)
        observations[_as_array(written.positions)] = np.asarray(written.values)[: written.positions.size]
        return observations.reshape(len(tables), self._size)

    def masks(self) -> Array:
        masks = np.zeros(len(self.tables.tables) * len(self.moves), bool)
        masks[_as_array(self.tables.legal_positions())] = True
        return masks.reshape(-1, len(self.moves))

    def step(self, given: object, shape: tuple[int, ...]) -> list[int]:
        """Return the indexes of the games that end. If this raises for an action, no game has changed."""
        actions, tables, last = np.asarray(given), self.tables, len(self.moves) - 1
        if actions.shape != shape or actions.dtype.kind not in "iu" or actions.min() < 0 or actions.max() > last:
            expected = f"{shape[0]} whole numbers" if shape else "a whole number"
            raise IllegalMove(f"expected {expected} from 0 to {last}, but got {given!r:.200}")
        numbers = actions.reshape(-1).tolist()
        if self._raises and (index := tables.first_illegal(numbers)) >= 0:
            where = f" in game {index}" if shape else ""
            raise IllegalMove(
                f"action {numbers[index]} ({self.moves[numbers[index]]}) is not legal{where}. "
                "Choose an action for which action_masks() is true."
            )
        return tables.step(numbers)


def _as_array(numbers: IntList) -> Array:
    return np.asarray(numbers.items)[: numbers.size]


def _result(table: Table) -> tuple[float, bool, dict[str, Any]]:
    """Return the reward of a game that is over, whether it was truncated, and its info."""
    state, seat = table.state, table.seat
    if (ranks := state.ranks) is None:
        return -1.0, False, {"seat": seat, "rank": state.players, "illegal_action": True}
    info = {"seat": seat, "rank": ranks[seat], "illegal_action": False}
    return conventions.reward_of(ranks, seat), seat in state.capped_seats(), info


class GymEnv(Env, EzPickle):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {"render_modes": list(conventions.RENDER_MODES), "render_fps": 1}

    def __init__(self, games: _Games, render_mode: str | None) -> None:
        EzPickle.__init__(self, games, render_mode)
        self._games, self.render_mode, self._shown = games, render_mode, 0
        self.name, self.observation_space, self.action_space = (
            games.name,
            games.observation_space,
            games.action_space,
        )
        self.moves = games.moves
        """The move of each action."""

    @property
    def _table(self) -> Table:
        return self._games.tables.tables[0]

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._games.reset({0: seed}, self.np_random)
        self._shown = 0
        return self._observe(), {"seat": self._table.seat}

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._table.is_over():
            raise ResetNeeded("The game is over. Call reset() to start the next one.")
        if not self._games.step(action, ()):
            return self._observe(), 0.0, False, False, {"seat": self._table.seat}
        reward, is_truncated, info = _result(self._table)
        return self._observe(), reward, not is_truncated, is_truncated, info

    def _observe(self) -> Array:
        if self.render_mode == "human":
            self.render()
        return self._games.observations([self._table])[0]

    def action_masks(self) -> Array:
        """Return a boolean for each action, which is true if it is legal. All are true once the game is over."""
        return self._games.masks()[0]

    def view(self) -> View:
        """Return what the learner may know."""
        return self._table.state.view(self._table.seat)

    def state(self) -> State:
        """Return a copy of the full state, with the hidden cards."""
        return self._table.state.copy()

    def render(self) -> str | None:
        if self.render_mode == "human":
            self._shown = conventions.print_new_events(self.view(), self._shown)
        return conventions.history_text(self.view()) if self.render_mode == "ansi" else None


class GymVectorEnv(VectorEnv, EzPickle):  # type: ignore[misc]
    def __init__(self, games: _Games, num_envs: int, autoreset_mode: AutoresetMode) -> None:
        EzPickle.__init__(self, games, num_envs, autoreset_mode)
        self._games, self.num_envs, self.metadata = games, num_envs, {"autoreset_mode": autoreset_mode}
        self.single_observation_space, self.single_action_space = games.observation_space, games.action_space
        self.observation_space = batch_space(games.observation_space, num_envs)
        self.action_space = batch_space(games.action_space, num_envs)
        self.moves = games.moves
        """The move of each action."""

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """As in Gymnasium's own vector environments, game `i` gets `seed + i`, and `reset_mask` selects games."""
        games = range(self.num_envs)
        if isinstance(seed, Sequence):
            seeds = list(seed)
        else:
            super().reset(seed=seed)
            seeds = [None if seed is None else seed + index for index in games]
        if (mask := (options or {}).get("reset_mask")) is not None:
            _ = self._games.tables  # The other games must have begun.
        else:
            mask = [True] * self.num_envs
        if not len(seeds) == len(mask) == self.num_envs:
            raise InputError(f"a list of seeds, or a reset_mask, needs {self.num_envs} items: one for each game.")
        self._games.reset({index: seeds[index] for index in games if mask[index]}, self.np_random)
        return self._games.observations(self._games.tables.tables), {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        ended, tables = self._games.step(actions, (self.num_envs,)), self._games.tables.tables
        rewards, (terminations, truncations) = np.zeros(self.num_envs), np.zeros((2, self.num_envs), bool)
        infos: dict[str, Any] = {}
        for index in ended:
            rewards[index], is_truncated, info = _result(table := tables[index])
            terminations[index], truncations[index] = not is_truncated, is_truncated
            if self.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP:
                info = {"final_obs": self._games.observations([table])[0], "final_info": info}
                table.start_game()
            self._add_info(infos, info, index)
        return self._games.observations(tables), rewards, terminations, truncations, infos

    def action_masks(self) -> Array:
        """Return the `action_masks()` of each game, as one array with a row for each."""
        return self._games.masks()

    def views(self) -> list[View]:
        """Return what the learner may know in each game."""
        return [table.state.view(table.seat) for table in self._games.tables.tables]

    def states(self) -> list[State]:
        """Return a copy of each game's full state, with the hidden cards."""
        return [table.state.copy() for table in self._games.tables.tables]
