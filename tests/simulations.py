"""Leagues and matches of simulated bots, through the real schedulers.

A bot's showing in a game is its strength, plus the luck of its seat in that deal, which the rotations share,
plus luck of its own. Strengths are in units of all that luck: a gap of 0.1 is a score of about 53%.
"""

import copy
import math
from dataclasses import replace
from itertools import combinations
from statistics import fmean

import numpy as np

from arena.formats import ladder_pairing, swiss_pairing
from arena.league.season.ratings import rank_versions
from arena.standings.leaderboard import is_first_place_settled
from arena.standings.ratings import rate_together, total_by_scope
from arena.stats import tie_breaks
from arena.stats.distinct import count_distinct
from arena.stats.ratings import converge
from arena.stats.sequential import SequentialTest
from arena.stats.summary import RatingSummary
from arena.stats.update import cdf, pdf
from arena.store.outcomes import OVERALL, Outcomes
from arena.store.reader import StoredEntrant
from arena.tools.versus import BLOCK_SIZE

SHARED_LUCK = 0.4
MOSTLY_KNOWN = 0.99
"""With this `known_luck`, an adjusted game is worth about 8 plain ones, as in 4 Armies."""


class League:
    def __init__(self, strengths, rng, players=2, known_luck=0.0, edges=None):
        """`known_luck` is the share of a bot's own luck that is measured. The seat's luck is then measured too.

        `edges` says how much each bot gains from having each other bot at its table. That can make cycles.
        """
        self.strengths, self.rng, self.players = np.array(strengths), rng, players
        self.known_luck, self.edges = known_luck, np.zeros((len(strengths),) * 2) if edges is None else edges
        self.forfeit_rates = np.zeros(len(strengths))
        self.names = [f"{number:03}" for number in range(len(strengths))]
        self.field = {name: ["game"] for name in self.names}
        self.seats, self.ranks = np.zeros((0, players), int), np.zeros((0, players), int)
        self.luck = np.zeros((0, math.comb(players, 2)))

    def outcomes_of(self, seats, ranks, luck=None):
        ids, zeros, luck = (
            np.arange(1, len(seats) + 1),
            np.zeros(len(seats), int),
            luck if self.known_luck else None,
        )
        return Outcomes(self.names, ["game"], ids, zeros, zeros, seats, ranks, 0 * seats, luck)

    def play(self, tables, deals):
        seats, ranks, luck = self.new_games(np.array([[int(bot) for bot in table] for table in tables]), deals)
        self.seats, self.ranks = np.vstack([self.seats, seats]), np.vstack([self.ranks, ranks])
        self.luck = np.vstack([self.luck, luck])
        return self.outcomes_of(seats, ranks, luck)

    def new_games(self, tables, deals):
        rotations = np.stack([np.roll(tables, turn, axis=1) for turn in range(self.players)], axis=1)
        seats = np.broadcast_to(rotations, (deals, *rotations.shape))
        shared = self.rng.normal(0, math.sqrt(SHARED_LUCK), (deals, len(tables), 1, self.players))
        own = self.rng.normal(0, math.sqrt(1 - SHARED_LUCK), seats.shape)
        seats = seats.reshape(-1, self.players)
        skill = self.strengths[seats] + self.edges[seats[:, :, None], seats[:, None, :]].sum(axis=2)
        showing, luck = skill + (shared + own).reshape(seats.shape), np.zeros((len(seats), self.luck.shape[1]))
        if self.known_luck:
            seen = skill + (shared + math.sqrt(self.known_luck) * own).reshape(seats.shape)
            unseen = math.sqrt((1 - self.known_luck) * (1 - SHARED_LUCK))
            showing = seen + self.rng.normal(0, unseen, seats.shape)
            luck = chances_by_pair(seen / unseen) - chances_by_pair(skill)
        if self.forfeit_rates.any():
            showing -= 100 * (self.rng.random(seats.shape) < self.forfeit_rates[seats])
        return seats, (-showing).argsort().argsort() + 1, luck

    def true_ranks(self):
        """By the score in an endless round-robin."""
        if self.players > 2 and self.edges.any():
            tables = np.array(list(combinations(range(len(self.names)), self.players)))
            skill = self.strengths[tables] + self.edges[tables[:, :, None], tables[:, None, :]].sum(axis=2)
            scores = cdf((skill[:, :, None] - skill[:, None, :]) / math.sqrt(2)).sum(axis=2)
            return (-np.bincount(tables.ravel(), scores.ravel())).argsort().argsort() + 1
        skill, plays = self.strengths[:, None] + self.edges, 1 - self.forfeit_rates[:, None]
        scores = cdf((skill - skill.T) / math.sqrt(2)) * plays * plays.T + (plays - plays.T - plays * plays.T) / 2
        return (-scores.sum(axis=1)).argsort().argsort() + 1

    def round_robin(self, deals):
        self.play(list(combinations(self.names, self.players)), deals)
        return self

    def swiss(self, deals):
        meetings = []
        for _ in range(math.ceil(math.log2(len(self.names)))):
            tables = swiss_pairing.pair(
                tie_breaks.standings(self.names, meetings, self.players), self.field, self.players
            )
            scores = self.play([table for table in tables if len(table) > 1], deals).pair_totals()[0].sum(axis=1)
            meetings += [{bot: scores[int(bot)] for bot in table} for table in tables]
        return self

    def ladder(self, games, deals=10, prior=None):
        so_far = count_distinct(self.outcomes())
        while len(self.seats) < games:
            tables = ladder_pairing.choose_meetings(
                converge(so_far, prior), self.names, self.field, deals * self.players
            )
            if not (tables := tables[: (games - len(self.seats)) // (deals * self.players)]):
                break
            so_far += count_distinct(self.play(tables, deals))
        return self

    def outcomes(self):
        return self.outcomes_of(self.seats, self.ranks, self.luck)

    def rows(self):
        games = [self.outcomes()]
        return rate_together(total_by_scope(games, [OVERALL]), games, {})[OVERALL]

    def coverage(self):
        truth = self.true_ranks()
        return fmean(row.rank_low <= truth[int(row.bot)] <= row.rank_high for row in self.rows())

    def tau(self, order=None):
        listed = self.strengths[[int(row.bot) for row in self.rows()] if order is None else order]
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


def chances_by_pair(showings):
    lower, higher = map(list, zip(*combinations(range(showings.shape[1]), 2), strict=True))
    return cdf((showings[:, lower] - showings[:, higher]) / math.sqrt(2))


def league(seed, bots, spread, players=2, known_luck=0.0, cycles=0.0):
    """With `cycles` at 0.1, a pair's score is typically 4 points from what their strengths predict."""
    rng = np.random.default_rng(seed)
    strengths = rng.normal(0, spread, bots)
    edges = rng.normal(0, cycles, (bots, bots)) * (1 - np.eye(bots)) if cycles else None
    return League(strengths, rng, players, known_luck, edges)


def match(score, rng, margin=0.03):
    """The verdict and the number of games, for a bot whose true score is that."""
    test, split = SequentialTest(margin), 0.6
    chances = [(1 - split) / 2 - (score - 0.5), split, (1 - split) / 2 + (score - 0.5)]
    while True:
        for pair in rng.choice([0, 0.5, 1], BLOCK_SIZE, p=chances):
            test.add(pair)
        if test.evaluate_scores():
            return test.verdict, 2 * test.pairs.deals


class Term:
    """A season. Entrant 0 is the one that submits new versions."""

    def __init__(self, strengths, rng, known_luck=0.0, edges=None, players=2):
        """`edges` are by entrant, so all of an entrant's versions have the same."""
        self.strengths, self.rng, self.known_luck, self.edges = list(strengths), rng, known_luck, edges
        self.players, self.forfeit_rates = players, np.zeros(len(strengths))
        self.versions = [StoredEntrant(f"{bot}@1", str(bot), 1, [], {}) for bot in range(len(strengths))]
        self.playing, self.summary, self.games = list(range(len(strengths))), RatingSummary.empty(), 0

    @property
    def keys(self):
        return [version.key for version in self.versions]

    def submit(self, strength, entrant=0):
        number = self.versions[self.playing[entrant]].version + 1
        self.versions.append(StoredEntrant(f"{entrant}@{number}", str(entrant), number, [], {}))
        self.playing[entrant] = len(self.strengths)
        self.strengths.append(strength)

    def night(self, games, deals=10):
        tonight = self.league()
        tonight.ladder(games, deals, prior=self.summary.padded_to(len(self.keys)).prior_for(self.playing))
        outcomes = replace(tonight.outcomes(), names=self.keys, seats=np.array(self.playing)[tonight.seats])
        self.summary, self.games = self.summary.after(outcomes), len(outcomes)
        return self

    def rows(self):
        """By entrant."""
        shown = {self.versions[version].key for version in self.playing}
        return sorted(rank_versions(self.summary, self.versions, shown, OVERALL, {}), key=lambda row: int(row.bot))

    def true_ranks(self):
        return self.league().true_ranks()

    def coverage(self):
        rows = zip(self.rows(), self.true_ranks(), strict=True)
        return fmean(row.rank_low <= truth <= row.rank_high for row, truth in rows)

    def league(self):
        strengths = [self.strengths[version] for version in self.playing]
        tonight = League(strengths, self.rng, self.players, self.known_luck, self.edges)
        tonight.forfeit_rates = self.forfeit_rates
        return tonight


def misplacements(seed, spread, bots=30, deals=100, trials=5, step=None):
    """By how many places a new version is out: after a twentieth of a round-robin's games, and after a fresh one.

    Its strength is drawn as the others' were or, with `step`, is that much above its last version's.
    """
    rng, full = np.random.default_rng(seed), bots * (bots - 1) * deals
    settled, errors = Term(rng.normal(0, spread, bots), rng).night(100 * full, 2 * deals), []
    for entrant in range(trials):
        term = copy.deepcopy(settled, {id(rng): rng})
        term.submit(rng.normal(0, spread) if step is None else term.strengths[entrant] + step, entrant)
        placed, truth = term.night(full // 20).rows()[entrant].rank, term.true_ranks()[entrant]
        fresh = League([term.strengths[version] for version in term.playing], rng).round_robin(deals).rows()
        afresh = next(row.rank for row in fresh if int(row.bot) == entrant)
        errors.append((abs(placed - truth), abs(afresh - truth), term.games))
    return errors


def rank_of_a_gambler(seed, content_with, bots=12, nights=12, games=2000, deals=10, known_luck=0.0):
    """The last night's, among equals, of one who submits the same bot whenever it ranks below `content_with`."""
    term = Term([0.0] * bots, np.random.default_rng(seed), known_luck).night(games, deals)
    for _ in range(nights - 1):
        if term.rows()[0].rank > content_with:
            term.submit(0.0)
        term.night(games, deals)
    return term.rows()[0].rank


def is_ever_settled(bots, known_luck, is_season, seed, looks=30):
    """Look at a league of equal bots again and again, from its first deal on. It grows by a fifth each time."""
    rng = np.random.default_rng(seed)
    simulation = (Term if is_season else League)([0.0] * bots, rng, known_luck=known_luck)
    for look in range(looks):
        deals = math.ceil(1.2**look / 5)
        if is_season:
            simulation.night(deals * bots, deals)
        else:
            simulation.ladder(len(simulation.seats) + deals * bots, deals)
        if is_first_place_settled(sorted(simulation.rows(), key=lambda row: row.rank)):
            return True
    return False
