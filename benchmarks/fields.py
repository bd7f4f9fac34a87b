"""Fields of real bots. Their games are played once, and many leagues are then drawn from those games."""

import os
from functools import partial
from itertools import combinations
from multiprocessing import Pool
from random import Random

import numpy as np

from arena import Bot
from arena.plugins.games import get_game
from arena.plugins.limits import Limits
from arena.referee.referee import Player, play_game
from arena.stats.blend import StyleBlend
from arena.workers.units import measure_luck, seat_order
from arena_bots.greedy import Greedy
from arena_bots.tactician import Tactician
from arena_bots.uniform import Uniform
from benchmarks.stranger import Stranger
from tests.simulations import League

os.environ["OPENBLAS_NUM_THREADS"] = "1"


class Blunderer(Bot):
    """Plays as another bot does, but chooses a share of its moves at random."""

    def choose(self, view):
        if self.rng.random() < self.settings["share"]:
            return self.rng.choice(view.legal_moves)
        return self.settings["base"].choose(self, view)


class Habitual(Bot):
    """Plays as `tactician` does, but follows `greedy` in a share of its turns or rounds, always the same ones."""

    def choose(self, view):
        clock = view.round if view.game == "four-armies" else (view.turn + 1) // 2
        return (Greedy if clock * 0.618 % 1 < self.settings["share"] else Tactician).choose(self, view)


FIELDS = {
    "blunders": [(Blunderer, {"base": Tactician, "share": 0.03 * step}) for step in range(8)],
    "habits": [(Habitual, {"share": step / 7}) for step in range(8)],
    "strangers": [
        *((Blunderer, {"base": Stranger, "share": 0.1 * step}) for step in range(4)),
        *((Blunderer, {"base": Greedy, "share": 0.3 * step}) for step in range(3)),
        (Uniform, {}),
    ],
}
"""The first two fields are in order of strength. The evaluation was not trained on any bot like Stranger."""


class _Seat(Player):
    def __init__(self, kind, settings):
        self._new_bot = partial(kind.arena_new_bot, settings=settings, limits=Limits())

    def start(self, view, seed):
        self._bot = self._new_bot(rng=Random(seed))

    def choose(self, view):
        return self._bot.choose(view)


def _play_table(field, game, deals, table):
    """Return, for each deal, its games and their luck."""
    setup, played = get_game(game).setup(len(table), {}), []
    for deal in range(1, deals + 1):
        games = []
        for rotation in range(len(table)):
            bots = [table[place] for place in seat_order(len(table), deal, rotation)]
            names, seats = tuple(f"{bot:03}" for bot in bots), [_Seat(*FIELDS[field][bot]) for bot in bots]
            games.append(play_game(setup, bytes(table), deal, names, seats))
        played.append((games, [measure_luck((), setup, game).by_pair for game in games]))
    return played


def play_field(field, game, deals, players=2):
    """Return the deals of a round-robin, by table."""
    tables = list(combinations(range(len(FIELDS[field])), players))
    with Pool() as pool:
        return dict(zip(tables, pool.map(partial(_play_table, field, game, deals), tables, 1), strict=True))


class DrawnLeague(League):
    """A league whose deals are drawn from those of `play_field`. It learns its own blend of styles."""

    def __init__(self, deals_by_table, rng, is_adjusted, repeats_deals=False):
        size, players = 1 + max(map(max, deals_by_table)), len(next(iter(deals_by_table)))
        super().__init__(-np.arange(size), rng, players, known_luck=float(is_adjusted))
        self._deals, self._blend, self._repeats_deals = deals_by_table, StyleBlend(), repeats_deals

    def new_games(self, tables, deals):
        games, luck = [], []
        for table in tables.tolist():
            available = self._deals[tuple(sorted(table))]
            for index in self.rng.choice(len(available), deals, replace=self._repeats_deals):
                games += available[index][0]
                if self.known_luck:
                    luck.append(self._blend.blend(*available[index]))
        seats, ranks = (
            np.array([game.seats for game in games]).astype(int),
            np.array([game.ranks for game in games]),
        )
        return seats, ranks, np.concatenate(luck) if luck else np.zeros((len(games), self.luck.shape[1]))


def whole_league(deals_by_table, is_adjusted):
    deals = len(next(iter(deals_by_table.values())))
    return DrawnLeague(deals_by_table, np.random.default_rng(0), is_adjusted).round_robin(deals)
