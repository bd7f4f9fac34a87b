"""Measures how well a season ranks new versions, whether resubmitting pays, and its speed over a whole term."""

import argparse
import math
import random
import subprocess
import tempfile
import time
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

import numpy as np

from arena.games import DEFAULT_GAMES
from arena.league.intake.checks import CheckOutcome, LoadCheck, PlayCheck
from arena.league.progress import RunObserver
from arena.league.run import run_league
from arena.stats import summary
from arena.store.reader import reading
from arena.workers.pool import LocalPool
from benchmarks.large_league import RepeatingPool
from tests import runs
from tests.organiser import bot_source, resolved
from tests.simulations import Term, misplacements, rank_of_a_gambler


def mean_and_error(values):
    return f"{fmean(values):.2f} ± {np.std(values, ddof=1) / math.sqrt(len(values)):.2f}"


def placement(fields=40):
    print("| spread | season | its games | fresh round-robin, 87,000 games |\n|---|---|---|---|")
    for spread in (0.25, 0.5, 1.0, 2.0):
        with Pool() as pool:
            trials = [
                trial
                for field_trials in pool.map(partial(misplacements, spread=spread), range(fields))
                for trial in field_trials
            ]
        placed, fresh, games = zip(*trials, strict=True)
        print(
            f"| {spread} | {mean_and_error(placed)} | {fmean(games):,.0f} | {mean_and_error(fresh)} |", flush=True
        )


def resubmitting(terms=400):
    print("\n| resubmits | mean last rank | without the protection |\n|---|---|---|")
    for habit, content_with in {"never": 12, "while in the lower half": 6, "until in the top 3": 3}.items():
        cells = []
        for beyond_noise in (summary.SIGNIFICANT_ERRORS, 0):
            with patch.object(summary, "SIGNIFICANT_ERRORS", beyond_noise), Pool() as pool:
                ranks = pool.map(partial(rank_of_a_gambler, content_with=content_with, deals=40), range(terms))
            cells.append(mean_and_error(ranks))
        print(f"| {habit} | {' | '.join(cells)} |", flush=True)


def ranges_that_hold(seed, bots=12, nights=10):
    """Return the share of rank ranges that hold the true rank, after three new versions each night."""
    rng = np.random.default_rng(seed)
    term = Term(rng.normal(0, 0.5, bots), rng).night(400 * bots)
    for _ in range(nights - 1):
        for entrant in rng.choice(bots, 3, replace=False):
            term.submit(term.strengths[term.playing[entrant]] + rng.normal(0.05, 0.1), entrant)
        term.night(400 * bots)
    rows = zip(term.rows(), term.true_ranks(), strict=True)
    return fmean(row.rank_low <= truth <= row.rank_high for row, truth in rows)


def coverage(terms=100):
    with Pool() as pool:
        print(f"\nRanges that hold the true rank: {fmean(pool.map(ranges_that_hold, range(terms))):.1%}")


def submit(league, entrants, night):
    for entrant in entrants:
        (league.parent / f"inbox/bot-{entrant}.py").write_text(f"{bot_source()}# night {night}\n")


def simulate_a_night(league, pool):
    """Use the real intake, scheduler and store, but start no bot."""

    def passes(_, entrants):
        return [CheckOutcome(list(DEFAULT_GAMES)) for _ in entrants]

    with patch.object(PlayCheck, "check_new", passes), patch.object(LoadCheck, "_load", passes):
        run_league(resolved(league), pool, RunObserver())


def seconds_to_the_first_game(league):
    """Time the real command until it stores a game, and then kill it."""

    def played():
        with reading(league.parent / "results/term") as store:
            return store.state.played

    before, began = played(), time.monotonic()
    with subprocess.Popen([runs.ARENA, "run", league], cwd=league.parent, stderr=subprocess.DEVNULL) as run:
        while played() == before:
            assert run.poll() is None
            time.sleep(0.1)
        run.kill()
    return time.monotonic() - began


def seconds_of(folder, *arguments):
    began = time.monotonic()
    subprocess.run([runs.ARENA, *arguments], cwd=folder, check=True, capture_output=True)
    return time.monotonic() - began


def whole_term(games=20_000):
    print("\n| night | versions | games before | to its first game, s | `leaderboard` in it, s | after it, s |")
    print("|---|---|---|---|---|---|")
    rng, figures = random.Random(0), []
    with tempfile.TemporaryDirectory() as name, LocalPool(1) as real:
        (Path(name) / "inbox").mkdir()
        league = runs.write(Path(name), "term", format="season", submissions="inbox", max_games=games)
        pool, table = RepeatingPool(real), partial(seconds_of, name, "leaderboard")
        for night in range(1, 101):
            submit(league, range(100) if night == 1 else rng.sample(range(100), 9 + (10 < night < 20)), night)
            if is_timed := night in (10, 100):
                start, during = seconds_to_the_first_game(league), median(table() for _ in range(5))
            simulate_a_night(league, pool)
            if is_timed:
                figures.append(np.array([start, during, median(table() for _ in range(5))]))
                with reading(league.parent / "results/term") as store:
                    sizes = f"{night} | {len(store.versions()):,} | {store.latest_night.start.played:,}"
                print(f"| {sizes} | {' | '.join(f'{seconds:.2f}' for seconds in figures[-1])} |", flush=True)
    print(f"| ratio | | | {' | '.join(f'{ratio:.2f}' for ratio in figures[1] / figures[0])} |")


if __name__ == "__main__":
    parts = {"placement": placement, "resubmitting": resubmitting, "coverage": coverage, "term": whole_term}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="default: all")
    chosen = parser.parse_args().part
    for part in [parts[chosen]] if chosen else parts.values():
        part()
