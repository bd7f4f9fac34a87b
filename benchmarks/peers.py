"""Measures the decisions per CPU second of random play in other frameworks. Each is used as its docs show."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable


def rate(play_one_game: Callable[[], int], seconds: float) -> float:
    decisions, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        decisions += play_one_game()
    return decisions / spent


def kaggle(seconds: float) -> float:
    import kaggle_environments

    connectx = kaggle_environments.make("connectx")
    return rate(lambda: len(connectx.run(["random", "random"])) - 1, seconds)


def pipe(seconds: float) -> float:
    """Round trips between two Python processes on one core: the floor for one message a decision."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    echo = "import os\nwhile data := os.read(0, 64): os.write(1, data)"
    with subprocess.Popen([sys.executable, "-c", echo], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        to_child, from_child = child.stdin.fileno(), child.stdout.fileno()
        trips, began = 0, time.perf_counter()
        while (spent := time.perf_counter() - began) < seconds:
            trips += os.write(to_child, b"x")
            os.read(from_child, 64)
    os.sched_setaffinity(0, cores)
    return trips / spent


def rlcard(seconds: float) -> float:
    import rlcard
    from rlcard.agents import RandomAgent

    uno = rlcard.make("uno")
    uno.set_agents([RandomAgent(uno.num_actions)] * uno.num_players)

    def play() -> int:
        uno.run(is_training=True)  # The quicker of its two modes.
        return len(uno.action_recorder)

    return rate(play, seconds)


def open_spiel_from_python(seconds: float) -> float:
    import pyspiel

    game, rng = pyspiel.load_game("crazy_eights"), random.Random(0)

    def play() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            state.apply_action(rng.choice(state.legal_actions()))
        return decisions

    return rate(play, seconds)


def open_spiel_in_cpp(seconds: float) -> float:
    import pyspiel

    game = pyspiel.load_game("crazy_eights")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    decisions, spent = 0, 0.0
    while spent < seconds:
        states, began = [game.new_initial_state() for _ in range(200)], time.process_time()
        for seed, state in enumerate(states, decisions):
            pyspiel.evaluate_bots(state, bots, seed)
        spent += time.process_time() - began
        decisions += sum(step.player >= 0 for state in states for step in state.full_history())
    return decisions / spent
