"""The private part of a bot's page, for its author and the organiser. The site is never given this."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from arena.analysis.analyzer import GameAnalyzer
from arena.analysis.balance import samples
from arena.analysis.stored_luck import blocks_among, fill_in_luck, unmeasured_blocks
from arena.analysis.weaknesses import Habit, find_habits, luck_in_games
from arena.engine.compiled import is_compiled
from arena.games import BUILT_IN
from arena.league.stored import StoredLeague
from arena.reports.bot_page import BotPage, find_bot
from arena.reports.leaderboard import title_of
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard
from arena.stats import ratings
from arena.stats.crosstable import PairScores
from arena.stats.intervals import Estimate
from arena.store.outcomes import FAULT_KINDS, OVERALL, Outcomes
from arena.store.reader import Store
from arena.store.records import BotReport, Fault, FaultKind
from arena.wording import duration, percentage_points

PLOT_POINTS = 120
MAX_FAULTS = MAX_LOSSES = 5
FAULTS_READ = 1000  # For each kind of fault, in search of different ones.
LOSSES_CONSIDERED = 2000
VERY_UNLUCKY = -0.25
"""A loss in which luck cost the bot this much of its expected score has little to teach."""


class AnalysisDepth(NamedTuple):
    """How many of the bot's games are replayed with the evaluation, for each game id."""

    losses: int
    games: int


FULL = AnalysisDepth(losses=1000, games=100)
QUICK = AnalysisDepth(losses=10, games=3) if is_compiled() else AnalysisDepth(losses=3, games=1)


class Loss(NamedTuple):
    """A loss without a forfeit that is worth a look."""

    id: int
    game: str
    winner: str
    lost_from_every_seat: bool
    """If true, the cards of that deal are not to blame."""
    luck: float | None = None
    """What the draws and dice added to the bot's expected score, if that was measured."""

    @property
    def text(self) -> str:
        sweep = " from every seat" if self.lost_from_every_seat else ""
        luck = "" if self.luck is None else f"; luck {percentage_points(self.luck)}"
        return f"Game {self.id}: {title_of(self.game)}, lost to {clean(self.winner)}{sweep}{luck}"


@dataclass(frozen=True)
class GameDetails:
    """How the bot plays one of the league's games."""

    first_places: dict[str, Estimate]
    """Its share of first places, by seat and by suit."""
    usage: BotReport
    has_evaluation: bool
    adjusted_scores: dict[str, Estimate]
    """Its scores with the luck taken out, by opponent. Only adjusted leagues and full analyses have them."""
    habits: list[Habit]
    games_analyzed: int


@dataclass(frozen=True, kw_only=True)
class BotDetails:
    rejection: str
    """Why its latest submission does not play. Empty if it does."""
    upload_remark: str
    move_seconds: float
    is_python: bool = False
    game_count: int = 0
    latest_game: int = 0
    faults: Sequence[tuple[int, Fault]] = ()
    """Each different fault, with the id of the first game that had it."""
    losses: Sequence[Loss] = ()
    games: Mapping[str, GameDetails] = field(default_factory=dict)
    mu_by_games: Sequence[tuple[int, float]] = ()
    """Its overall mu after that many games. Empty if the league rates by night, or lacks some games."""
    log: str = ""

    def timing_text(self, game: str) -> str:
        usage = self.games[game].usage
        if not usage.decisions:
            return ""
        return (
            f"Thinks {duration(usage.seconds / usage.decisions)} a move; slowest {duration(usage.slowest)} "
            f"of {self.move_seconds:g} s allowed. Peak memory {usage.peak_mb:.0f} MB."
        )


def build_bot_details(
    league: StoredLeague,
    board: Leaderboard,
    page: BotPage,
    depth: AnalysisDepth | None = None,
    analyzer: GameAnalyzer | None = None,
) -> BotDetails:
    """`depth` says how many games to analyse. A QUICK analysis covers only the built-in games."""
    store, (status, _) = league.store, find_bot(league, page.bot)
    details = BotDetails(
        rejection=status.reason,
        upload_remark=status.remark,
        move_seconds=store.settings.limits["move_seconds"],
    )
    if not (key := page.key) or league.owner not in (None, page.bot):
        return details
    analyzer = analyzer or GameAnalyzer(store)
    outcomes = store.outcomes_through(page.night)
    is_counted = ~outcomes.has_any(page.night.disqualified)
    is_own = is_counted & outcomes.has_any([key])
    own_games, index, reports = outcomes.where(is_own), outcomes.names.index(key), store.reports(key)
    evaluated = [game for game in page.scores if analyzer.has_evaluation(game)]
    analyzed = [game for game in evaluated if depth is FULL or (depth and game in BUILT_IN)]
    games_with_luck = own_games
    if depth is FULL:
        fill_in_luck(analyzer, blocks_among(store, unmeasured_blocks(analyzer), [key], least=1))
        games_with_luck = store.using_luck().outcomes_through(page.night).where(is_own)
    games = {}
    for game, sample in samples(store, outcomes, is_own).items():
        recent = []
        if depth and game in analyzed:
            recent = _without_forfeits(own_games.of(game)).ids[-depth.games :].tolist()
        games[game] = GameDetails(
            first_places={label: share for (_, label), share in sample.wins(index).items()},
            usage=reports.get(game, BotReport()),
            has_evaluation=game in evaluated,
            adjusted_scores=_adjusted_scores(games_with_luck.of(game), key),
            habits=find_habits(analyzer, game, recent, key) if recent else [],
            games_analyzed=len(recent),
        )
    losses = _losses(own_games, key, {row.key: row.rank for row in board.tables[OVERALL]})
    if depth and analyzed:
        losses = _least_unlucky_first(analyzer, losses, key, analyzed, depth.losses)
    has_every_game = not page.history.versions and not league.owner
    return replace(
        details,
        is_python=not store.entrants[key].identity["command"],
        game_count=len(own_games),
        latest_game=int(own_games.ids.max()),
        faults=_first_faults(store, own_games, key),
        losses=losses[:MAX_LOSSES],
        games=games,
        mu_by_games=_mu_by_games(outcomes.where(is_counted), index) if has_every_game else (),
        log="".join(report.log for report in reports.values()).rstrip(),
    )


def _adjusted_scores(games: Outcomes, key: str) -> dict[str, Estimate]:
    if games.luck is None:
        return {}
    (pairs := PairScores()).add(games)
    return {rival: score for (bot, rival), score in (pairs.adjusted() or {}).items() if bot == key}


def _without_forfeits(games: Outcomes) -> Outcomes:
    return games.where(~games.faults.any(axis=1)).in_schedule_order()


def _first_faults(store: Store, own_games: Outcomes, key: str) -> list[tuple[int, Fault]]:
    kinds = (own_games.faults * (own_games.seats == own_games.names.index(key))).sum(axis=1)
    earliest = [np.sort(own_games.ids[kinds == kind])[:FAULTS_READ] for kind in range(1, len(FAULT_KINDS))]
    faults: dict[str, tuple[int, Fault]] = {}
    for game in map(store.game, sorted(np.concatenate(earliest).tolist())):
        fault = next(fault for fault in game.faults if game.seats[fault.seat] == key)
        # The detail of an illegal move lists the legal ones, so it differs from game to game.
        faults.setdefault(fault.kind if fault.kind == FaultKind.ILLEGAL_MOVE else fault.detail, (game.id, fault))
    return list(faults.values())[:MAX_FAULTS]


def _losses(own_games: Outcomes, key: str, ranks: Mapping[str, int]) -> list[Loss]:
    """Return the bot's recent losses. The winners take turns, from the lowest ranked up.

    Among the losses to one winner, deals that were lost from every seat come first, and then the latest.
    """
    games = _without_forfeits(own_games)
    lost = games.where(np.flatnonzero(games.ranks[games.seats == games.names.index(key)] > 1)[-LOSSES_CONSIDERED:])
    _, deal_of, losses_in_deal = np.unique(lost.deals, return_inverse=True, return_counts=True)
    is_sweep = losses_in_deal[deal_of] == games.players
    winners = lost.seats[np.arange(len(lost)), lost.ranks.argmin(axis=1)]
    turns, ordered = Counter[str](), []
    for row in np.lexsort((-lost.ids, ~is_sweep)).tolist():
        winner = games.names[winners[row]]
        turns[winner] += 1
        game = games.game_ids[lost.games[row]]
        loss = Loss(int(lost.ids[row]), game, winner, bool(is_sweep[row]))
        ordered.append((turns[winner], -ranks.get(winner, 0), -loss.id, loss))
    return [loss for *_, loss in sorted(ordered)]


def _least_unlucky_first(
    analyzer: GameAnalyzer, losses: list[Loss], key: str, games: Sequence[str], limit: int
) -> list[Loss]:
    """Measure the luck of the first losses in each of those games, and drop the very unlucky ones."""
    measured = []
    for game in games:
        candidates = [loss for loss in losses if loss.game == game][:limit]
        lucks = luck_in_games(analyzer, game, [loss.id for loss in candidates], key)
        for loss, luck in zip(candidates, lucks, strict=True):
            if luck > VERY_UNLUCKY:
                measured.append((-luck, loss._replace(luck=luck)))
    return [*(loss for _, loss in sorted(measured)), *(loss for loss in losses if loss.game not in games)]


def _mu_by_games(outcomes: Outcomes, index: int) -> list[tuple[int, float]]:
    mus = ratings.mu_history(outcomes, index)
    counts = np.unique(np.linspace(1, len(mus), min(PLOT_POINTS, len(mus))).astype(int))
    return list(zip(counts.tolist(), mus[counts - 1].tolist(), strict=True))


def full_log(league: StoredLeague, name: str) -> list[str]:
    """Return all that is kept of the output of the bot's latest version, with one text for each game."""
    reports = league.store.all_reports(find_bot(league, name)[1][-1:])
    return [report.log.rstrip() for report in reports.values() if report.log]
