"""Measures adjusted ratings: the games that they save, and whether their ranges and verdicts can be trusted."""

import argparse
from functools import partial
from multiprocessing import Pool
from statistics import fmean

import numpy as np

from arena.games import DEFAULT_GAMES
from arena.stats.ratings import fit_model
from benchmarks.fields import DrawnLeague, play_field, whole_league
from tests.simulations import MOSTLY_KNOWN, Term, is_ever_settled, league

PLAIN_DEALS = (1, 2, 4, 5, 7, 10, 14, 20, 30, 45, 70)
ADJUSTED_DEALS = (1, 2, 4)
SCHEDULES = {
    "round-robin, 1 deal": lambda simulation: simulation.round_robin(1),
    "round-robin, 25 deals": lambda simulation: simulation.round_robin(25 if simulation.players == 2 else 3),
    "Swiss": lambda simulation: simulation.swiss(50),
    "ladder": lambda simulation: simulation.ladder(2000),
}
SMALL_SCHEDULES = SCHEDULES | {
    "Swiss": lambda simulation: simulation.swiss(2),
    "ladder": lambda simulation: simulation.ladder(200, deals=1),
}


def real_fields(arguments):
    """Print the three tables that need real games."""
    fields = {
        (game, field, players): play_field(field, game, deals, players)
        for game in arguments.games
        for field, players, deals in (
            ("blunders", 2, 120),
            ("habits", 2, 120),
            ("strangers", 2, 60),
            ("blunders", 4, 6),
        )
        if players in arguments.players
    }
    report_real_fields(fields)


def report_real_fields(fields):
    print("| game | field | adjusted games | their tau | plain tau | plain games for that tau | ratio |")
    for (game, field, players), deals in fields.items():
        if field != "strangers" and players == 2:
            print_games_saved(f"{game} | {field}", deals)
    print(f"\n| game | field | seats | saving | largest gap, in errors | {' | '.join(SCHEDULES)} |")
    for (game, field, players), deals in fields.items():
        cells = (game, field, players, *agreement(deals), *real_coverage(deals))
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_games_saved(label, deals_by_table, leagues=200):
    """No league has a deal twice. Plain tau is interpolated over the logarithm of the number of games."""

    def tau(deals, is_adjusted):
        rng = np.random.default_rng(deals)
        return fmean(DrawnLeague(deals_by_table, rng, is_adjusted).round_robin(deals).tau() for _ in range(leagues))

    plain, games = np.maximum.accumulate([tau(deals, False) for deals in PLAIN_DEALS]), 2 * len(deals_by_table)
    for deals in ADJUSTED_DEALS:
        adjusted = tau(deals, True)
        needed = np.exp(np.interp(adjusted, plain, np.log(PLAIN_DEALS)))
        cells = (
            f"{adjusted:.2f} | {plain[PLAIN_DEALS.index(deals)]:.2f} | {games * needed:,.0f} | {needed / deals:.1f}"
        )
        print(f"| {label} | {games * deals} | {cells}{' or more' if adjusted > plain[-1] else ''} |", flush=True)


def agreement(deals_by_table):
    """Return the saving, and the largest gap between a bot's plain and adjusted mu, in plain standard errors."""
    plain, adjusted = (fit_model(whole_league(deals_by_table, kind).outcomes()) for kind in (False, True))
    gaps = (plain.mu - plain.mu.mean() - adjusted.mu + adjusted.mu.mean()) / np.sqrt(plain.variance)
    return f"{adjusted.weight:.1f}", f"{np.abs(gaps).max():.1f}"


def real_coverage(deals_by_table, leagues=25):
    """Deals are drawn with repeats, so the true ranks are exactly those of all the deals together."""
    truth = {row.bot: row.rank for row in whole_league(deals_by_table, True).rows()}
    is_small = len(next(iter(deals_by_table))) > 2  # Repeating a table's few deals would invent cycles.
    for play in (SMALL_SCHEDULES if is_small else SCHEDULES).values():
        rng = np.random.default_rng(0)
        tables = (play(DrawnLeague(deals_by_table, rng, True, repeats_deals=True)).rows() for _ in range(leagues))
        yield f"{fmean(row.rank_low <= truth[row.bot] <= row.rank_high for rows in tables for row in rows):.1%}"


FIELDS = {
    "no cycles": {},
    "nearly equal bots": {"spread": 0.005},
    "mild cycles": {"cycles": 0.05},
    "strong cycles": {"cycles": 0.2},
    "two bots forfeit 15%": {"forfeits": 0.15},
    "four seats, strong cycles": {"cycles": 0.2, "players": 4},
    "four seats, nearly equal bots": {"spread": 0.005, "players": 4},
}


def simulated_coverage(schedule, known_luck, seed, forfeits=0.0, spread=0.3, players=2, cycles=0.0):
    simulation = league(seed, 12 if players == 2 else 8, spread, players, known_luck, cycles)
    simulation.forfeit_rates[:2] = forfeits
    if schedule in SCHEDULES:
        return SCHEDULES[schedule](simulation).coverage()
    term = Term(simulation.strengths, simulation.rng, known_luck, simulation.edges, simulation.players)
    term.forfeit_rates = simulation.forfeit_rates
    for entrant in (0, 5):
        term.night(1000).submit(term.strengths[entrant] + 0.05, entrant)
    return term.night(1000).coverage()


def ranges(_, leagues=60):
    schedules = [*SCHEDULES, "season"]
    print(f"| field | ratings | {' | '.join(schedules)} |")
    with Pool() as pool:
        for name, options in FIELDS.items():
            for kind, known_luck in (("adjusted", MOSTLY_KNOWN), ("plain", 0.0)):
                jobs = (partial(simulated_coverage, schedule, known_luck, **options) for schedule in schedules)
                cells = (f"{fmean(pool.map(job, range(leagues))):.1%}" for job in jobs)
                print(f"| {name} | {kind} | {' | '.join(cells)} |", flush=True)


def settled(_, leagues=400):
    print("| equal bots | ratings | ladder | season |")
    with Pool() as pool:
        for bots in (2, 4):
            for kind, known_luck in (("adjusted", MOSTLY_KNOWN), ("plain", 0.0)):
                jobs = (partial(is_ever_settled, bots, known_luck, is_season) for is_season in (False, True))
                cells = (f"{fmean(pool.map(job, range(leagues))):.1%}" for job in jobs)
                print(f"| {bots} | {kind} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    jobs = {"real": real_fields, "ranges": ranges, "settled": settled}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--games", nargs="+", default=DEFAULT_GAMES)
    parser.add_argument("--players", nargs="+", type=int, default=(2, 4), help="the table sizes of `real`")
    arguments = parser.parse_args()
    jobs[arguments.job](arguments)
