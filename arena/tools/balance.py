"""Plays one game under several options, on the same deals, to see what each does. Nothing is stored."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import cycle, islice, product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from arena import spelling
from arena.analysis.balance import GameSample, Measures, measure_balance
from arena.checking import diagnosis
from arena.config import game_options
from arena.engine.game import Game
from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant
from arena.errors import ArenaError, InputError, Say
from arena.league.stored import StoredLeague
from arena.plugins.game_check import check_game
from arena.referee import seeds
from arena.referee.sandbox_config import SandboxConfig
from arena.reports.bot_page import find_bot
from arena.store import figures
from arena.store.outcomes import Array, Outcomes
from arena.store.records import GameRecord, in_schedule_order
from arena.workers.batch import Batch, play_batches
from arena.workers.pool import Pool

EVERY_OPTION = "all"
MAX_VARIANTS = 256
BLOCK_SIZE = 100

Options = dict[str, Any]


def option_variants(game: Game, base: Options, vary: Sequence[str], combines: bool) -> list[Options]:
    """Return the options to play, the base first. Each of `vary` is `KEY=VALUE`, or `KEY` for all choices."""
    base = game.resolve_options(base)
    changes: dict[str, list[Options]] = {}
    for argument in vary:
        for change in _changes(game, argument):
            if game.resolve_options(game_options.merge(base, change)) != base:
                changes.setdefault(spelling.fold(" ".join(game_options.flatten(change))), []).append(change)
    sets: list[tuple[Options, ...]]
    if not combines:
        sets = [(), *((change,) for alternatives in changes.values() for change in alternatives)]
    elif prod(1 + len(alternatives) for alternatives in changes.values()) <= MAX_VARIANTS:
        sets = list(product(*([{}, *alternatives] for alternatives in changes.values())))
    else:
        raise InputError(f"those are over {MAX_VARIANTS} combinations. Vary fewer, or leave out --combine.")
    found = [game.resolve_options(reduce(game_options.merge, chosen, base)) for chosen in sets]
    return list({str(options): options for options in found}.values())


def _changes(game: Game, argument: str) -> list[Options]:
    name, _, values = argument.partition("=")
    if "," in values and not set("={") & set(values):
        return [change for value in values.split(",") for change in _changes(game, f"{name}={value}")]
    if values:
        return [game_options.split_by_game([game.id], game_options.parse([argument]))[game.id]]
    name = spelling.require_match(argument, [*game.options, EVERY_OPTION], f"option of {game.title}")
    choices = {option: kind for option, kind in game.options.items() if isinstance(kind, tuple | list)}
    if name != EVERY_OPTION and name not in choices:
        example = f"{name}={kind}" if isinstance(kind := game.options[name], int) else f"{name}.{min(kind)}=1"
        raise InputError(f"{name} has no list of choices. Give a value too: --vary {example}.")
    varied = [option for option in choices if name in (option, EVERY_OPTION)]
    return [{option: choice} for option in varied for choice in choices[option]]


@dataclass(frozen=True)
class OptionSweep:
    """Plays the same deals under each set of options."""

    bots: Sequence[Entrant]
    """The bots fill the seats in turn."""
    deals: int
    seed: int
    pool: Pool
    say: Say

    def measures(self, setup: Setup) -> Measures:
        """One bot against itself plays each deal once, since another rotation would be the same game."""
        rotations = 1 if len(self.bots) == 1 else setup.players
        games = self._play(setup, rotations)
        is_complete = np.array([not game.faults for game in games])
        self._report_faults(games, is_complete)
        game_figures = figures.unpack([figures.pack(games)], [len(games)])
        return GameSample(_outcomes(games), game_figures, is_complete, rotations).measures()

    def _play(self, setup: Setup, rotations: int) -> list[GameRecord]:
        check_game(setup)
        seated = enumerate(islice(cycle(self.bots), setup.players))
        entrants = tuple(bot.renamed(f"{bot.name} ({number})") for number, bot in seated)
        sandbox = SandboxConfig(disk_share=self.pool.disk_share(setup.players), games=(setup.game.id,))
        batch = Batch(
            setup=setup,
            entrants=entrants,
            sandbox=sandbox,
            seed=seeds.derive(b"", self.seed),
            deals=self.deals,
            block_size=min(BLOCK_SIZE, math.ceil(self.deals / self.pool.size)),
            rotations=range(rotations),
        )
        (blocks,) = play_batches(self.pool, [batch])
        return [game for block in blocks for game in in_schedule_order(block)]

    def _report_faults(self, games: list[GameRecord], is_complete: Array) -> None:
        if not (first := next((game for game in games if game.faults), None)):
            return
        fault = first.faults[0]
        cause = f"The first was by {first.seats[fault.seat]}: {diagnosis.summary(fault)}"
        if not is_complete.any():
            raise ArenaError(f"Every game was forfeited. Give another --bot. {cause}")
        self.say(f"Forfeits are left out: {len(games) - is_complete.sum():,} of {len(games):,} games. {cause}")


def _outcomes(games: list[GameRecord]) -> Outcomes:
    """Return the ranks as Outcomes. The names, seats and faults are left blank."""
    ranks = np.array([game.ranks for game in games])
    zeros = np.zeros(len(games), int)
    return Outcomes([""], [games[0].game], np.arange(1, len(games) + 1), zeros, zeros, 0 * ranks, ranks, 0 * ranks)


class BalanceColumn(NamedTuple):
    """The measures of one game, in a stored league or under one set of options."""

    name: str
    players: int
    options: Mapping[str, Any]
    """As `game_options.flatten` returns them."""
    measures: Measures


def league_balance(league: StoredLeague, bots: Sequence[str]) -> dict[str, BalanceColumn]:
    """Measure each game of a stored league. If `bots` is not empty, use only the games among those."""
    store, settings = league.store, league.store.settings
    keys = {key for bot in bots for key in find_bot(league, bot)[1]} if bots else set(store.entrants)
    if bots and (disqualified := keys & set(store.disqualified)):
        raise InputError(f"{min(disqualified)} is disqualified, so its games do not count. Leave it out of --bot.")
    measures = measure_balance(store, keys - set(store.disqualified))
    columns = {}
    for game in settings.games:
        options = game_options.flatten(game_options.of_league(settings, game))
        columns[game] = BalanceColumn(league.name, settings.players, options, measures.get(game, {}))
    return columns
