"""Do the statistics keep their word? tests/simulations.py has the simulated bots."""

import math
import time
from statistics import fmean, median

import numpy as np

from arena.league.reports.leaderboard import is_settled
from tests.simulations import league, match


def rank_ranges(runs=100):
    print("| league | ranges that hold the true rank | four copies called unsettled |\n|---|---|---|")
    for name, players, play in (
        ("round-robin, 2 deals", 2, lambda own: own.round_robin(2)),
        ("round-robin, 25 deals", 2, lambda own: own.round_robin(25)),
        ("round-robin, three seats, 5 deals", 3, lambda own: own.round_robin(5)),
        ("Swiss, 50 deals", 2, lambda own: own.swiss(50)),
        ("ladder, 400 games a bot", 2, lambda own: own.ladder(400 * len(own.names))),
    ):
        held = fmean(play(league(seed, 12, 0.5, players)).coverage() for seed in range(runs))
        unsettled = fmean(not is_settled(play(league(seed, 4, 0, players)).rows()) for seed in range(2 * runs))
        print(f"| {name} | {held:.1%} | {unsettled:.1%} |", flush=True)


def ladder_saving(runs=20, deals=100):
    full = 32 * 31 * deals
    print(f"\n| spread | round-robin, {full:,} games | ladder, half as many | ladder, a third |\n|---|---|---|---|")
    for spread in (0.25, 0.5, 1.0, 2.0):
        taus = []
        for seed in range(runs):
            own = league(seed, 32, spread)
            third, half = own.ladder(full // 3).tau(), own.ladder(full // 2).tau()
            taus.append((league(seed, 32, spread).round_robin(deals).tau(), half, third))
        errors = np.std(taus, axis=0) / math.sqrt(runs)
        cells = (f"{mean:.3f} ± {error:.3f}" for mean, error in zip(np.mean(taus, axis=0), errors, strict=True))
        print(f"| {spread} | {' | '.join(cells)} |", flush=True)


def swiss_pairing():
    for players in (2, 4):
        own, began = league(0, 256, 0.5, players), time.process_time()
        own.swiss(1)
        print(f"\nPairing 256 bots at {players} seats: {(time.process_time() - began) / 8:.2f} s a round")


def versus_errors(runs=2000):
    print("\n| true score | called better | called worse | no difference | median games |\n|---|---|---|---|---|")
    for score in (0.5, 0.53, 0.55, 0.6):
        rng = np.random.default_rng(0)
        verdicts, games = zip(*(match(score, rng) for _ in range(runs)), strict=True)
        shares = " | ".join(f"{verdicts.count(verdict) / runs:.1%}" for verdict in ("better", "worse", "level"))
        print(f"| {score:.0%} | {shares} | {median(games):,.0f} |", flush=True)


if __name__ == "__main__":
    rank_ranges()
    ladder_saving()
    versus_errors()
    swiss_pairing()
