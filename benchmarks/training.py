"""Measures a learner's steps a second against a random opponent, in arena, RLCard and OpenSpiel.

In every case the learner gets an observation and an action mask as numpy arrays, and picks a random legal action.
"""

import argparse
import random
from statistics import median

import numpy as np

from arena.games import DEFAULT_GAMES
from arena.training import gym_env, vector_env
from benchmarks.peers import rate

VECTOR_SIZE = 64


def ours_in_a_vector(game, seconds):
    envs, rng = vector_env(game, VECTOR_SIZE, autoreset_mode="SameStep"), np.random.default_rng(0)
    envs.reset(seed=0)

    def step():
        games, actions = np.divmod(np.flatnonzero(envs.action_masks()), len(envs.moves))
        counts = np.bincount(games)
        envs.step(actions[counts.cumsum() - 1 - rng.integers(counts)])
        return VECTOR_SIZE

    return rate(step, seconds)


def ours_alone(game, seconds):
    env, rng = gym_env(game), random.Random(0)

    def play():
        env.reset()
        steps, is_over = 0, False
        while not is_over:
            _, _, terminated, truncated, _ = env.step(rng.choice(np.flatnonzero(env.action_masks())))
            steps, is_over = steps + 1, terminated or truncated
        return steps

    return rate(play, seconds)


def as_arrays(observation, legal_actions, actions):
    mask = np.zeros(actions, bool)
    mask[legal_actions] = True
    return np.asarray(observation, np.float32), mask


def rlcard(seconds):
    import rlcard

    uno, rng = rlcard.make("uno"), random.Random(0)

    def play():
        (state, player), steps = uno.reset(), 0
        while not uno.is_over():
            legal = list(state["legal_actions"])
            if player == 0:
                as_arrays(state["obs"], legal, uno.num_actions)
                steps += 1
            state, player = uno.step(rng.choice(legal))
        return steps

    return rate(play, seconds)


def open_spiel(seconds):
    from open_spiel.python import rl_environment

    env, rng = rl_environment.Environment("crazy_eights", players=2), random.Random(0)
    actions = env.action_spec()["num_actions"]

    def play():
        time_step, steps = env.reset(), 0
        while not time_step.last():
            player = time_step.current_player()
            legal = time_step.observations["legal_actions"][player]
            if player == 0:
                as_arrays(time_step.observations["info_state"][0], legal, actions)
                steps += 1
            time_step = env.step([rng.choice(legal)])
        return steps

    return rate(play, seconds)


def main(rounds, seconds):
    peers = {"RLCard": [], "OpenSpiel": []}
    ours = {(game, kind): [] for game in DEFAULT_GAMES for kind in ("vector_env", "gym_env")}
    for _ in range(rounds):
        peers["RLCard"].append(rlcard(seconds))
        peers["OpenSpiel"].append(open_spiel(seconds))
        for (game, kind), rates in ours.items():
            rates.append((ours_alone if kind == "gym_env" else ours_in_a_vector)(game, seconds))
    fastest = np.max(list(peers.values()), axis=0)
    print("| environment | learner's steps a second | over the faster peer (lowest to highest) |")
    for name, rates in (peers | {f"{game}, `{kind}`": rates for (game, kind), rates in ours.items()}).items():
        ratios = sorted(rates / fastest)
        print(f"| {name} | {median(rates):,.0f} | {median(ratios):.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f}) |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1.5, help="the CPU time of each measurement")
    main(**vars(parser.parse_args()))
