"""One bot's record in a league."""

from dataclasses import dataclass

import numpy as np

from arena import spelling
from arena.league.reports.balance import Balance
from arena.stats.crosstable import pair_tallies
from arena.stats.intervals import Estimate
from arena.stats.ratings import Ratings, rate_all
from arena.store.outcomes import OVERALL, Array, Outcomes
from arena.store.reader import Store
from arena.store.records import BotReport, Fault

PLOT_POINTS = 120
MOST_FAULTS = 5


@dataclass(frozen=True)
class Profile:
    bot: str
    history: list[tuple[int, float]]
    """Its number of games, and its overall mu by then."""
    opponents: dict[str, dict[str, Estimate]]
    """By game, then by opponent."""
    wins: dict[str, dict[tuple[str, str], Estimate]]
    reports: dict[str, BotReport]
    faults: list[tuple[int, Fault]]
    """The first game with each different fault."""
    losses: list[int]


def entrant(store: Store, typed: str) -> str:
    return spelling.choose(typed, [entrant.name for entrant in store.entrants()], f"bot in {store.name}")


def select(outcomes: Outcomes, bot: str | None = None, lost: bool = False, faulted: bool = False) -> Array:
    """The ids of the games in which the bot, or any bot, did those things."""
    seats = outcomes.seats == outcomes.names.index(bot) if bot else np.ones(outcomes.seats.shape, dtype=bool)
    if lost:
        seats &= (outcomes.ranks > 1) | (outcomes.faults > 0)
    if faulted:
        seats &= outcomes.faults > 0
    return np.sort(outcomes.ids[seats.any(axis=1)])


def _history(outcomes: Outcomes, bot: str) -> list[tuple[int, float]]:
    ordered = outcomes.in_schedule_order()
    own = np.flatnonzero((ordered.seats == outcomes.names.index(bot)).any(axis=1))
    ratings: Ratings = {}
    history, start = [], 0
    for count in np.unique(np.linspace(1, len(own), min(PLOT_POINTS, len(own))).astype(int)).tolist():
        rate_all(ratings, ordered.where(np.arange(start, own[count - 1] + 1)))
        history.append((count, ratings[OVERALL][bot][0]))
        start = own[count - 1] + 1
    return history


def profile(store: Store, typed: str) -> Profile:
    bot, outcomes, sheet = entrant(store, typed), store.outcomes(), Balance()
    faults: dict[str, tuple[int, Fault]] = {}
    for game in map(store.game, select(outcomes, bot).tolist()):
        seat = game.seats.index(bot)
        sheet.add_wins(game, [seat])
        for fault in game.faults:
            if fault.seat == seat and len(faults) < MOST_FAULTS:
                faults.setdefault(fault.detail.partition(". The legal moves")[0], (game.id, fault))
    wins = sheet.measures()
    opponents = {
        game: {
            rival: tally.share() for (own, rival), tally in pair_tallies(outcomes.of(game)).items() if own == bot
        }
        for game in wins
    }
    losses = select(outcomes, bot, lost=True).tolist()
    return Profile(bot, _history(outcomes, bot), opponents, wins, store.reports(bot), [*faults.values()], losses)
