"""Stores a large league of 20 bots quickly: 500 real games of each kind, over and over, through the real writer."""

import random
import sys
import time
from dataclasses import replace
from pathlib import Path

from arena.league import file
from arena.league.running import Observer, run_league
from arena.store.records import UnitResult
from arena.workers.pool import LocalPool, Pool
from arena.workers.units import Probe
from benchmarks import leagues


class Repeating(Pool):
    size = 1

    def __init__(self, real):
        self.real, self.played, self.ready, self.rng = real, {}, [], random.Random(0)

    def submit(self, key, job, urgent=False):
        self.ready.append((key, self.real.run_all([job])[0] if isinstance(job, Probe) else self._repeat(job)))

    def _repeat(self, unit):
        if (game := unit.setup.game.id) not in self.played:
            self.played[game] = self.real.run_all([replace(unit, deals=range(1, 501))])[0].games
        names = tuple(entrant.name for entrant in unit.entrants)
        seats = names[unit.rotation :] + names[: unit.rotation]
        return UnitResult([self.rng.choice(self.played[game])._replace(deal=n, seats=seats) for n in unit.deals])

    def collect(self, timeout):
        ready, self.ready = self.ready, []
        return ready


if __name__ == "__main__":
    folder, games = Path(sys.argv[1]), int(sys.argv[2])
    league = leagues.random_league(folder, f"games-{games}", 20, deals=-(-games // (190 * 4)))
    with LocalPool(1) as pool:
        run_league(file.load(league, print), folder / "results", Repeating(pool), Observer())
    print(f"Storing and rating took {time.process_time() / games * 1e6:.0f} µs a game.", file=sys.stderr)
