"""Checks the error rates of the statistics with simulated bots. tests/simulations.py defines those."""

import math
import time
from functools import partial
from multiprocessing import Pool
from statistics import fmean, median

import numpy as np

from arena.standings.leaderboard import is_first_place_settled
from arena.stats.ratings import fit_model
from arena.stats.update import cdf, pdf
from tests.simulations import SHARED_LUCK, League, league, match

LEAGUES = {
    "round-robin, 2 deals": (2, partial(League.round_robin, deals=2)),
    "round-robin, 25 deals": (2, partial(League.round_robin, deals=25)),
    "round-robin, three seats, 5 deals": (3, partial(League.round_robin, deals=5)),
    "round-robin, four seats, 1 deal": (4, partial(League.round_robin, deals=1)),
    "Swiss, 50 deals": (2, partial(League.swiss, deals=50)),
    "ladder, 400 games a bot": (2, lambda simulation: simulation.ladder(400 * len(simulation.names))),
}


def width(tables):
    return fmean(row.rank_high - row.rank_low + 1 for rows in tables for row in rows)


def rank_ranges(runs=100):
    print("| league | ranges that hold the true rank | their width | four copies unsettled |\n|---|---|---|---|")
    for name, (players, play) in LEAGUES.items():
        leagues = [play(league(seed, 12, 0.5, players)) for seed in range(runs)]
        held, mean_width = (
            fmean(simulation.coverage() for simulation in leagues),
            width(simulation.rows() for simulation in leagues),
        )
        equals = (play(league(seed, 4, 0, players)).rows() for seed in range(2 * runs))
        unsettled = fmean(not is_first_place_settled(rows) for rows in equals)
        print(f"| {name} | {held:.1%} | {mean_width:.2f} | {unsettled:.1%} |", flush=True)


def swiss_order(runs=200):
    print("\n| spread | by rating | maximum likelihood | most change by a shuffle |\n|---|---|---|---|")
    for spread in (0.5, 1.0):
        leagues = [league(seed, 16, spread).swiss(100) for seed in range(runs)]
        taus = np.mean([(simulation.tau(), simulation.tau_by_likelihood()) for simulation in leagues], axis=0)
        print(
            f"| {spread} | {taus[0]:.3f} | {taus[1]:.3f} | {max(map(moved_by_a_shuffle, leagues)):g} |", flush=True
        )


def moved_by_a_shuffle(simulation):
    games = simulation.outcomes()
    return np.abs(fit_model(games).mu - fit_model(games.where(simulation.rng.permutation(len(games)))).mu).max()


def tau_of_an_oracle(strengths, games):
    """Return the best expected tau found by hill climbing, if the games are planned with the true strengths."""

    def of_differences(matrix):
        return np.diag(matrix)[:, None] + np.diag(matrix)[None, :] - 2 * matrix

    def laplacian(weights):
        return np.diag(weights.sum(axis=1)) - weights

    size, gaps = len(strengths), np.abs(strengths[:, None] - strengths[None, :])
    evens, mirroring = np.minimum(gaps / math.sqrt(2), 6), 1 - 2 / math.pi * math.asin(SHARED_LUCK)
    information = pdf(evens) ** 2 / (cdf(evens) * cdf(-evens)) / 2 / mirroring
    shares = (1 - np.eye(size)) / (size * (size - 1) / 2)
    for _ in range(300):
        covariance = np.linalg.inv(laplacian(games * shares * information) + 0.01 * np.eye(size))
        variances = of_differences(covariance) + np.eye(size)
        leads = gaps / np.sqrt(variances)
        gains = information * of_differences(covariance @ laplacian(pdf(leads) * leads / variances) @ covariance)
        shares *= np.maximum((gains + gains.T) / gains.max(), 1e-9) ** 0.2
        shares /= shares.sum() / 2
    return (1 - 2 * cdf(-leads))[np.triu_indices(size, 1)].mean()


def ladder_taus(spread, deals, seed):
    simulation, full = league(seed, 32, spread), 32 * 31 * deals
    third, half = simulation.ladder(full // 3).tau(), simulation.ladder(full // 2).tau()
    return (
        league(seed, 32, spread).round_robin(deals).tau(),
        half,
        third,
        tau_of_an_oracle(simulation.strengths, full // 2),
    )


def ladder_saving(runs=60, deals=100):
    print(f"\n| spread | round-robin, {32 * 31 * deals:,} games | ladder, half | ladder, a third | oracle, half |")
    print("|---|---|---|---|---|")
    for spread in (0.25, 0.5, 1.0, 2.0):
        with Pool() as pool:
            taus = pool.map(partial(ladder_taus, spread, deals), range(runs))
        errors = np.std(taus, axis=0) / math.sqrt(runs)
        cells = (f"{mean:.3f} ± {error:.3f}" for mean, error in zip(np.mean(taus, axis=0), errors, strict=True))
        print(f"| {spread} | {' | '.join(cells)} |", flush=True)


def swiss_pairing():
    for players in (2, 4):
        simulation, began = league(0, 256, 0.5, players), time.process_time()
        simulation.swiss(1)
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
    swiss_order()
    ladder_saving()
    versus_errors()
    swiss_pairing()
