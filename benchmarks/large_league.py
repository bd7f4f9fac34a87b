"""Creates a large league quickly, by storing 500 real games of each kind over and over with the real writer."""

import argparse
import random
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.league.progress import RunObserver
from arena.league.run import run_league
from arena.store.records import UnitResult
from arena.workers.pool import LocalPool, Pool
from arena.workers.units import LoadJob
from benchmarks import leagues
from tests.organiser import resolved


class RepeatingPool(Pool):
    """Returns copies of a few real games, instead of playing."""

    size = 1

    def __init__(self, real):
        self.real, self.played, self.ready, self.rng = real, {}, [], random.Random(0)

    def submit(self, key, job, urgent=False):
        self.ready.append((key, self.real.run_all([job])[0] if isinstance(job, LoadJob) else self._repeat(job)))

    def _repeat(self, unit):
        if (game := unit.setup.game.id) not in self.played:
            self.played[game] = self.real.run_all([replace(unit, deals=range(1, 501))])[0].games
        names = tuple(entrant.name for entrant in unit.entrants)
        seats = names[unit.rotation :] + names[: unit.rotation]
        return UnitResult([self.rng.choice(self.played[game])._replace(deal=n, seats=seats) for n in unit.deals])

    def collect(self, timeout):
        ready, self.ready = self.ready, []
        return ready


class StopAt(RunObserver):
    def __init__(self, games):
        self.games = games

    def progress(self, played, planned, seconds_left):
        if played >= self.games:
            raise KeyboardInterrupt


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("games", type=int)
    parser.add_argument("--four-seats", action="store_true", help="30 bots, and left unfinished")
    folder, games, four_seats = vars(parser.parse_args()).values()
    if four_seats:
        league, observer = leagues.random_league(folder, "four-seats", 30, deals=1, players=4), StopAt(games)
    else:
        league, observer = (
            leagues.random_league(folder, f"games-{games}", 20, deals=-(-games // 760)),
            RunObserver(),
        )
    with LocalPool(1) as pool, suppress(KeyboardInterrupt):
        run_league(resolved(league), RepeatingPool(pool), observer)
    print(f"Storing took {time.process_time() / games * 1e6:.0f} µs a game.", file=sys.stderr)
