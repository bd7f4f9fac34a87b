"""One bot's record in a league."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from arena import spelling
from arena.analysis.balance import samples
from arena.reports import news
from arena.stats.crosstable import pair_tallies
from arena.stats.intervals import Estimate
from arena.stats.ratings import history
from arena.store import versions
from arena.store.outcomes import FAULT_KINDS, Array, Outcomes
from arena.store.reader import Store
from arena.store.records import BotReport, Fault, FaultKind
from arena.store.versions import SubmissionStatus

PLOT_POINTS = 120
MOST_FAULTS = 5
FAULTS_READ = 1000  # Of each kind, in search of different ones.


@dataclass(frozen=True)
class Profile:
    bot: str
    history: list[tuple[int, float]]
    """Its number of games, and its overall mu by then. Empty in feedback, and in a league with nights."""
    opponents: dict[str, dict[str, Estimate]]
    """By game, then by opponent."""
    wins: dict[str, dict[tuple[str, str], Estimate]]
    reports: dict[str, BotReport]
    faults: list[tuple[int, Fault]]
    """The first game with each different fault."""
    losses: list[int]


def entrant(store: Store, typed: str) -> tuple[SubmissionStatus, list[str]]:
    """With the names under which it has been stored, oldest first: all its versions, or the one that is typed."""
    by_name, names = {receipt.bot: receipt for receipt in news.receipts(store)}, store.names()
    if store.night() and not spelling.find(typed, by_name) and (key := spelling.find(typed, names)):
        return by_name[versions.split(key)[0]], [key]
    bot = spelling.choose(typed, by_name, f"bot in {store.name}")
    return by_name[bot], store.names_of(bot)


def versions_of(store: Store, typed: str) -> list[str]:
    return entrant(store, typed)[1]


def select(outcomes: Outcomes, bots: Collection[str] | None, lost: bool = False, faulted: bool = False) -> Array:
    """The ids of the games in which one of the bots, or any bot, did those things."""
    seats = np.array([bots is None or name in bots for name in outcomes.names], dtype=bool)[outcomes.seats]
    if lost:
        seats &= (outcomes.ranks > 1) | (outcomes.faults > 0)
    if faulted:
        seats &= outcomes.faults > 0
    return np.sort(outcomes.ids[seats.any(axis=1)])


def _history(outcomes: Outcomes, bot: int) -> list[tuple[int, float]]:
    mus = history(outcomes, bot)
    counts = np.unique(np.linspace(1, len(mus), min(PLOT_POINTS, len(mus))).astype(int))
    return list(zip(counts.tolist(), mus[counts - 1].tolist(), strict=True))


def first_faults(store: Store, own: Outcomes, bot: str) -> list[tuple[int, Fault]]:
    kinds = (own.faults * (own.seats == own.names.index(bot))).sum(axis=1)
    earliest = [np.sort(own.ids[kinds == kind])[:FAULTS_READ] for kind in range(1, len(FAULT_KINDS))]
    faults: dict[str, tuple[int, Fault]] = {}
    for game in map(store.game, sorted(np.concatenate(earliest).tolist())):
        fault = next(fault for fault in game.faults if game.seats[fault.seat] == bot)
        # The detail of an illegal move lists the legal ones, so it differs from game to game.
        faults.setdefault(fault.kind if fault.kind == FaultKind.ILLEGAL_MOVE else fault.detail, (game.id, fault))
    return list(faults.values())[:MOST_FAULTS]


def _latest_versions(scores: dict[str, Estimate], oldest_first: Sequence[str]) -> dict[str, Estimate]:
    latest = {versions.split(key)[0]: key for key in oldest_first if key in scores}
    return {key: scores[key] for key in latest.values()}


def profile(store: Store, bot: str, outcomes: Outcomes, night: int | None = None) -> Profile:
    """`outcomes` are all that the store has, or had after that night."""
    number = outcomes.names.index(bot)
    counts = outcomes.among(set(outcomes.names) - set(store.disqualified_on(night)))
    chosen = counts & ~outcomes.among(set(outcomes.names) - {bot})
    own = outcomes.where(chosen)
    wins = {game: sample.wins(number) for game, sample in samples(store, outcomes, chosen).items()}
    opponents = {
        game: {rival: tally.share() for (one, rival), tally in pair_tallies(own.of(game)).items() if one == bot}
        for game in wins
    }
    if store.night():
        opponents = {game: _latest_versions(scores, outcomes.names) for game, scores in opponents.items()}
    has_every_game = not store.night() and not store.excerpt
    mus = _history(outcomes.where(counts), number) if has_every_game else []
    losses = select(own, [bot], lost=True).tolist()
    return Profile(bot, mus, opponents, wins, store.reports(bot), first_faults(store, own, bot), losses)
