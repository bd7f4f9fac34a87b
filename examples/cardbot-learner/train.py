"""Trains the bot with sb3-contrib's MaskablePPO, and saves its weights in the package beside this file.

    pip install sb3-contrib
    python train.py four-armies
    python train.py reinforcements

docs/authors/training.md in arena's manual explains the choices here.
"""

import argparse
import time
from collections import deque
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium.vector import AutoresetMode
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

import arena
from arena.training import vector_env

GAMES_AT_ONCE = 256
REWARD_SCALE = 10


class ArenaVecEnv(VecEnv):
    """Adapts arena's vector environment to Stable-Baselines3, which has an interface of its own.

    It also replaces the reward. A win or a loss says little about any one move, so each step is rewarded with the
    change in the learner's chance of winning, as arena's evaluation estimates it.
    """

    def __init__(self, envs: Any) -> None:
        self.envs = envs
        self.results: deque[float] = deque(maxlen=2000)
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def winning_chances(self) -> np.ndarray:
        states = self.envs.states()
        return arena.winning_chances(states)[range(len(states)), [state.to_move for state in states]]

    def reset(self) -> np.ndarray:
        observations, _ = self.envs.reset(seed=self._seeds[0])
        self.chances = self.winning_chances()
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, _ = self.envs.step(self.actions)
        is_over, scores = terminated | truncated, (rewards + 1) / 2  # A league counts a capped game as a draw.
        self.results.extend(scores[is_over])
        before, self.chances = self.chances, self.winning_chances()
        gains = np.where(is_over, scores, self.chances) - before
        return observations, REWARD_SCALE * gains, is_over, [{} for _ in range(self.num_envs)]

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        return getattr(self.envs, method_name)(*args, **kwargs)  # MaskablePPO calls `action_masks` through this.

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.envs, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        self.envs.close()


def traits_of(move: arena.Move) -> list[tuple[Any, ...]]:
    """Describe a move by its kind, by each of its details, and by each pair of them."""
    details = {name: value for name, value in vars(move).items() if name != "opponent" and value is not None}
    if card := details.pop("card", None):
        details |= {name: getattr(card, name) for name in ("rank", "suit", "face", "colour") if hasattr(card, name)}
    return [(type(move), *chosen) for size in (0, 1, 2) for chosen in combinations(details.items(), size)]


class TraitScores(nn.Module):
    """Scores each action as the sum of its traits' scores.

    What the network learns about attacking with a red 7 then also applies to a blue 7, and from either seat.
    """

    def __init__(self, units: int, moves: tuple[arena.Move, ...]) -> None:
        super().__init__()
        traits = [traits_of(move) for move in moves]
        columns = list(dict.fromkeys(trait for own in traits for trait in own))
        self.has_trait = torch.tensor([[float(column in own) for column in columns] for own in traits]).to_sparse()
        self.weights = nn.Parameter(torch.zeros(len(columns), units + 1))

    def matrix(self) -> torch.Tensor:
        """Return the same scores as an ordinary layer, with the bias as its last column."""
        return self.has_trait @ self.weights

    def forward(self, units: torch.Tensor) -> torch.Tensor:
        matrix = self.matrix()
        return nn.functional.linear(units, matrix[:, :-1], matrix[:, -1])


class TraitPolicy(MaskableActorCriticPolicy):
    def __init__(self, *args: Any, moves: tuple[arena.Move, ...], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.action_net = TraitScores(self.mlp_extractor.latent_dim_pi, moves)
        self.optimizer.add_param_group({"params": self.action_net.parameters()})


class Progress(BaseCallback):
    """Prints the recent score now and then, and ends the training when its time is up."""

    def __init__(self, env: ArenaVecEnv, minutes: float) -> None:
        super().__init__()
        self.env, self.limit, self.began, self.reported = env, minutes, time.monotonic(), 0.0

    def minutes(self) -> float:
        return (time.monotonic() - self.began) / 60

    def _on_step(self) -> bool:
        if self.minutes() > self.reported + 0.5 and self.env.results:
            self.reported, score = self.minutes(), np.mean(self.env.results)
            print(f"{self.reported:.1f} min, {self.num_timesteps:,} steps: recent score {score:.1%}", flush=True)
        return self.minutes() < self.limit


def save_weights(policy: TraitPolicy, path: Path) -> None:
    hidden = [layer for layer in policy.mlp_extractor.policy_net if isinstance(layer, nn.Linear)]
    layers = [*(torch.column_stack([layer.weight, layer.bias]) for layer in hidden), policy.action_net.matrix()]
    np.savez_compressed(path, *(layer.detach().numpy().astype(np.float16) for layer in layers))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the bot for one game.")
    parser.add_argument("game", choices=["four-armies", "reinforcements"])
    parser.add_argument("--minutes", type=float, default=2, help="how long to train (default: 2)")
    parser.add_argument("--against", nargs="+", default=["greedy"], metavar="BOT", help="default: greedy")
    args = parser.parse_args()
    if not args.minutes > 0:
        parser.error("--minutes must be above 0")

    try:
        envs = vector_env(args.game, GAMES_AT_ONCE, opponents=args.against, autoreset_mode=AutoresetMode.SAME_STEP)
    except arena.ArenaError as error:
        parser.error(str(error))
    progress = Progress(env := ArenaVecEnv(envs), args.minutes)
    torch.distributions.Distribution.set_default_validate_args(False)  # These checks take much of the time.
    model = MaskablePPO(
        TraitPolicy,
        env,
        policy_kwargs={"moves": envs.moves, "net_arch": {"pi": [128, 64], "vf": [64]}, "activation_fn": nn.ReLU},
        learning_rate=lambda _: 1e-3 * max(1 - progress.minutes() / args.minutes, 0.05),
        n_steps=32,
        batch_size=1024,
        n_epochs=2,
        gamma=0.9,  # The reward already looks ahead.
        gae_lambda=0.6,
        ent_coef=0.01,
        seed=1,
        device="cpu",
    )
    try:
        model.learn(total_timesteps=10**12, callback=progress)
    except KeyboardInterrupt:
        print("Stopped early.")
    path = Path(__file__).parent / "cardbot_learner" / f"{args.game}.npz"
    save_weights(model.policy, path)
    print(f"Saved {path} after {progress.minutes():.1f} min and {model.num_timesteps:,} steps.")


if __name__ == "__main__":
    main()
