"""Leagues and matches of simulated bots, through the real schedulers.

A bot's showing in a game is its strength, plus the luck of its seat in that deal, which the rotations share,
plus luck of its own. Strengths are in units of all that luck: a gap of 0.1 is a score of about 53%.
"""

import math
from itertools import combinations
from statistics import fmean

import numpy as np

from arena.formats import ladder_choice, swiss_pairing
from arena.league.reports.leaderboard import rank
from arena.league.versus import BLOCK_SIZE
from arena.stats import tie_breaks
from arena.stats.distinct import distinct
from arena.stats.ratings import converge
from arena.stats.sequential import SequentialTest
from arena.stats.update import cdf, pdf
from arena.store.outcomes import OVERALL, Outcomes

SHARED_LUCK = 0.4


class League:
    def __init__(self, strengths, rng, players=2):
        self.strengths, self.rng, self.players = np.array(strengths), rng, players
        self.names = [f"{number:03}" for number in range(len(strengths))]
        self.field = {name: ["game"] for name in self.names}
        self.seats, self.ranks = np.zeros((0, players), int), np.zeros((0, players), int)

    def outcomes_of(self, seats, ranks):
        zeros = np.zeros(len(seats), int)
        return Outcomes(self.names, ["game"], np.arange(1, len(seats) + 1), zeros, zeros, seats, ranks, 0 * seats)

    def play(self, tables, deals):
        tables = np.array([[int(bot) for bot in table] for table in tables])
        rotations = np.stack([np.roll(tables, turn, axis=1) for turn in range(self.players)], axis=1)
        seats = np.broadcast_to(rotations, (deals, *rotations.shape))
        luck = self.rng.normal(0, math.sqrt(SHARED_LUCK), (deals, len(tables), 1, self.players))
        showing = self.strengths[seats] + luck + self.rng.normal(0, math.sqrt(1 - SHARED_LUCK), seats.shape)
        seats, ranks = seats.reshape(-1, self.players), (-showing).argsort().argsort().reshape(-1, self.players) + 1
        self.seats, self.ranks = np.vstack([self.seats, seats]), np.vstack([self.ranks, ranks])
        return self.outcomes_of(seats, ranks)

    def round_robin(self, deals):
        self.play(list(combinations(self.names, self.players)), deals)
        return self

    def swiss(self, deals):
        meetings = []
        for _ in range(math.ceil(math.log2(len(self.names)))):
            tables = swiss_pairing.pair(tie_breaks.pairing_order(self.names, meetings), self.field, self.players)
            scores = self.play([table for table in tables if len(table) > 1], deals).pair_totals()[0].sum(axis=1)
            meetings += [{bot: scores[int(bot)] for bot in table} for table in tables]
        return self

    def ladder(self, games, deals=10):
        so_far = distinct(self.outcomes())[0]
        while len(self.seats) < games:
            tables = ladder_choice.choose(converge(so_far), self.names, self.field, deals * self.players)
            if not (tables := tables[: (games - len(self.seats)) // (deals * self.players)]):
                break
            so_far += distinct(self.play(tables, deals))[0]
        return self

    def outcomes(self):
        return self.outcomes_of(self.seats, self.ranks)

    def rows(self):
        return rank(self.outcomes(), OVERALL)

    def coverage(self):
        truth = (-self.strengths).argsort().argsort() + 1
        return fmean(row["rank_low"] <= truth[int(row["bot"])] <= row["rank_high"] for row in self.rows())

    def tau(self, order=None):
        listed = self.strengths[[int(row["bot"]) for row in self.rows()] if order is None else order]
        return fmean(np.sign(upper - lower) for upper, lower in combinations(listed, 2))

    def tau_by_likelihood(self):
        """Of the simulation's own model, by Fisher's scoring. A slight prior keeps a perfect record finite."""
        (scores, games), fit = self.outcomes().pair_totals(), np.zeros(len(self.names))
        for _ in range(50):
            leads = fit[:, None] - fit[None, :]
            chances = np.clip(cdf(leads), 1e-9, 1 - 1e-9)
            slopes = pdf(leads) / (chances * (1 - chances))
            weights = games * slopes * pdf(leads)
            pull = ((scores - games * chances) * slopes).sum(axis=1) - 0.001 * fit
            fit += np.linalg.solve(np.diag(weights.sum(axis=1) + 0.001) - weights, pull)
        return self.tau(np.argsort(-fit))


def league(seed, bots, spread, players=2):
    rng = np.random.default_rng(seed)
    return League(rng.normal(0, spread, bots), rng, players)


def match(score, rng, margin=0.03):
    """The verdict and the number of games, for a bot whose true score is that."""
    test, split = SequentialTest(margin), 0.6
    chances = [(1 - split) / 2 - (score - 0.5), split, (1 - split) / 2 + (score - 0.5)]
    while True:
        for pair in rng.choice([0, 0.5, 1], BLOCK_SIZE, p=chances):
            test.add(pair)
        if test.look():
            return test.verdict, 2 * test.pairs.deals
