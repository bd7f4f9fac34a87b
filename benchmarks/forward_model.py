"""For each line `GAME JOB SEED` on stdin, prints the microseconds that this Python's arena takes for one such job.

It uses only what is released, so that any version can run it.
"""

import sys
import time
from random import Random

import arena

GAMES_A_BATCH, PLAYOUTS_A_BATCH = 5, 100


def read_four_armies(view):
    return view.hand, view.legal_moves, view.phase, view.round, view.leader, view.armies, view.battle


def read_reinforcements(view):
    piles = view.discard_pile, view.draw_pile_size
    return view.hand, view.legal_moves, view.phase, view.turn, view.kingdoms, view.actions, piles


def positions(game, rng):
    """A copy of the state at every decision of some new games, so that nothing has been read before."""
    for _ in range(GAMES_A_BATCH):
        state = arena.new_game(game, seed=rng.getrandbits(32))
        while not state.is_over:
            yield state.copy()
            state.play(rng.choice(state.legal_moves))


def timed(job, states):
    began = time.process_time()
    for state in states:
        job(state)
    return (time.process_time() - began) / len(states) * 1e6


def in_play(job, game, rng):
    """At every decision of some games as they go on, which is how a referee or a search meets them."""
    seconds = decisions = 0
    for _ in range(GAMES_A_BATCH):
        state = arena.new_game(game, seed=rng.getrandbits(32))
        while not state.is_over:
            began = time.perf_counter()
            job(state)
            seconds, decisions = seconds + time.perf_counter() - began, decisions + 1
            state.play(rng.choice(state.legal_moves))
    return seconds / decisions * 1e6


def measure(game, job, seed):
    rng, read = Random(seed), {"four-armies": read_four_armies, "reinforcements": read_reinforcements}[game]
    if job == "playout":
        starts = [arena.new_game(game, seed=rng.getrandbits(32)) for _ in range(PLAYOUTS_A_BATCH)]
        return timed(lambda state: state.playout(rng), starts)
    if job == "encode":
        return timed(lambda state: state.view(state.to_move).encode(), list(positions(game, rng)))
    if job == "view":
        return in_play(lambda state: read(state.view(state.to_move)), game, rng)
    return timed(lambda state: read(state.view(state.to_move)), list(positions(game, rng)))


if __name__ == "__main__":
    for line in sys.stdin:
        print(measure(*line.split()), flush=True)
