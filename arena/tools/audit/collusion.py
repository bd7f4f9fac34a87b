"""Finds pairs of bots that help each other in one card game.

Results alone prove little, since an honest bot may simply suit one opponent.
So a pair with unusual results is reported only if one bot's moves change too.
When they meet, it spares the other, chooses moves that it usually avoids, or plays much worse.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import permutations
from math import sqrt
from random import Random
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

import numpy as np

from arena.engine.evaluation import required_evaluation
from arena.engine.move_cost import estimate_move_cost
from arena.engine.setup import Setup
from arena.stats.ratings import fit_model
from arena.stats.update import GAME_SPREAD, cdf
from arena.store.outcomes import Array, Outcomes
from arena.store.records import GameRecord

FALSE_ALARM_RATE = 0.01
MIN_DEALS = 5
MIN_VARIANCE = 0.02  # Of one deal's score. A few deals may all have the same score by chance.
MAX_PAIRS_EXAMINED = 10
GAMES_FOR_COUNTS, DECISIONS_JUDGED = 100, 12
GAMES_FOR_COSTS = (4, 24)  # Judging moves is slow, and a first look at a few games clears most pairs.
MAX_SPARING_RATIO = 0.05
MIN_ATTACKS_BY_OTHERS = 0.25  # As a share of a fair number. If everyone avoids a bot, that is only good play.
MIN_COST_RATIO = 4.0  # An honest bot that is losing can give up three times its usual share.
MIN_STYLE_CHANGE = 0.25

Analyze = Callable[[Sequence[int], Callable[[Setup, GameRecord], Any]], Iterable[Any]]
"""Applies a function to the games with those ids."""


class Suspicion(NamedTuple):
    errors: float
    """The size of the effect, in standard errors."""
    gainer: int
    helper: int
    evidence: str


class Collusion(NamedTuple):
    keys: tuple[str, str]
    evidence: str


def find_collusion(games: Outcomes, analyze: Analyze, has_evaluation: bool) -> Iterator[Collusion]:
    """`games` are those of one card game, without any that had a forfeit."""
    tested = _test_results(games)
    least_errors = NormalDist().inv_cdf(1 - FALSE_ALARM_RATE / max(len(tested), 1))
    suspicions = [each for each in tested if each.errors >= least_errors]
    reported = set()
    for _, gainer, helper, results in sorted(suspicions, reverse=True)[:MAX_PAIRS_EXAMINED]:
        keys = games.names[gainer], games.names[helper]
        if frozenset(keys) in reported:
            continue
        has_helper, has_gainer = games.has_any(keys[1:]), games.has_any(keys[:1])
        together, apart = games.ids[has_helper & has_gainer], games.ids[has_helper & ~has_gainer]
        moves = _sparing(analyze, together, *keys, least_errors) if games.players > 2 else ""
        if not moves and min(len(together), len(apart)) >= 2 * MIN_DEALS:
            moves = _changing_style(analyze, together, apart, *keys, least_errors)
            if has_evaluation and not moves:
                moves = _giving_up(analyze, together, apart, *keys, least_errors)
        if moves:
            reported.add(frozenset(keys))
            yield Collusion(keys, f"{results} {moves}")


def _spread(ids: Array, most: int) -> list[int]:
    return [int(ids[index]) for index in np.linspace(0, len(ids) - 1, min(len(ids), most)).astype(int)]


# The results


def _test_results(games: Outcomes) -> list[Suspicion]:
    """Return the strongest evidence for each ordered pair of bots that have met."""
    mu = fit_model(games).mu
    scores = (np.sign(games.ranks[:, None, :] - games.ranks[:, :, None]) + 1) / 2
    surplus = scores - cdf((mu[games.seats][:, :, None] - mu[games.seats][:, None, :]) / GAME_SPREAD)
    rows_of, rows_together = defaultdict(list), defaultdict(list)
    for row, seats in enumerate(games.seats.tolist()):
        for seat, bot in enumerate(seats):
            rows_of[bot].append((row, seat))
        for (seat, bot), (other_seat, other) in permutations(enumerate(seats), 2):
            rows_together[bot, other].append((row, seat, other_seat))
    found, deals = [], games.deals
    for (bot, other), places in rows_together.items():
        rows, seats, other_seats = np.array(places).T
        name, partner = games.names[bot], games.names[other]
        mean, error = _mean_by_deal(surplus[rows, seats, other_seats], deals[rows])
        score = scores[rows, seats, other_seats].mean()
        text = f"{name} scores {score:.0%} against {partner} in {len(rows):,} games."
        text += f" Their ratings predict {score - mean:.0%}."
        tests = [Suspicion(mean / error, bot, other, text)]
        if games.players > 2:
            others = games.players - 1
            apart, own = np.array(rows_of[bot]).T
            apart, own = apart[is_apart := (games.seats[apart] != other).all(axis=1)], own[is_apart]
            with_partner = (surplus[rows, seats].sum(axis=1) - surplus[rows, seats, other_seats]) / (others - 1)
            helped, helped_error = _mean_by_deal(with_partner, deals[rows])
            alone, alone_error = _mean_by_deal(surplus[apart, own].sum(axis=1) / others, deals[apart])
            if len(apart):
                text = (
                    f"{name} scores {helped - alone:.0%} more against the other bots in its {len(rows):,} games "
                    f"with {partner} at the table than in its {len(apart):,} without."
                )
                tests.append(Suspicion((helped - alone) / sqrt(helped_error**2 + alone_error**2), bot, other, text))
        found.append(max(tests))
    return found


def _mean_by_deal(values: Array, deals: Array) -> tuple[float, float]:
    """Return the mean and its standard error. The games of one deal are not independent, so they count as one."""
    _, deal_of, sizes = np.unique(deals, return_inverse=True, return_counts=True)
    if len(sizes) < MIN_DEALS:
        return 0.0, float("inf")
    means = np.bincount(deal_of, values) / sizes
    return float(means.mean()), sqrt(max(means.var(ddof=1), MIN_VARIANCE) / len(means))


# The moves


def _sparing(analyze: Analyze, together: Array, gainer: str, helper: str, least_errors: float) -> str:
    counts = np.array(list(analyze(_spread(together, GAMES_FOR_COUNTS), partial(_count_attacks, gainer, helper))))
    (attacks, fair, choices), (by_others, fair_for_others, _) = counts.sum(axis=0)
    if by_others < MIN_ATTACKS_BY_OTHERS * fair_for_others:
        return ""
    expected = fair * min((by_others + 1) / (fair_for_others + 1), 1)
    if attacks > MAX_SPARING_RATIO * expected or expected - attacks <= least_errors * sqrt(expected):
        return ""
    return (
        f"When {helper} could attack either {gainer} or another bot, it chose {gainer} {attacks:,.0f} times "
        f"in {choices:,.0f}, where about {expected:,.0f} are expected."
    )


def _count_attacks(gainer: str, helper: str, setup: Setup, game: GameRecord) -> Array:
    """Return, for the helper and for the others: the attacks on the gainer, a fair number, and all the choices."""
    state, target, counts = setup.start(game.seed), game.seats.index(gainer), np.zeros((2, 3))
    for move in (setup.moves_by_code[code] for code in game.codes):
        if (chosen := getattr(move, "opponent", None)) is not None:
            targets = {getattr(legal, "opponent", None) for legal in state.legal_moves} - {None}
            if target in targets and len(targets) > 1:
                counts[int(game.seats[state.seat] != helper)] += (chosen == target, 1 / len(targets), 1)
        state.play(move)
    return counts


def _changing_style(
    analyze: Analyze, together: Array, apart: Array, gainer: str, helper: str, least_errors: float
) -> str:
    """A bot can throw a game by many small steps, although no single move of it costs much.

    Half of its games without the partner show which moves it likes. The other half are the comparison.
    """
    with_gainer, without = (
        list(analyze(_spread(ids, GAMES_FOR_COUNTS), partial(_decisions, helper))) for ids in (together, apart)
    )
    chosen = Counter(move for game in without[::2] for move, _ in game)
    offered = Counter(move for game in without[::2] for _, legal in game for move in legal)
    liking = defaultdict(float, {move: number / offered[move] for move, number in chosen.items()})

    def share_liked_less(move: int, legal: list[int]) -> float:
        lead = sum((liking[move] > liking[other]) - (liking[move] < liking[other]) for other in legal)
        return (1 + lead / (len(legal) - 1)) / 2

    changed, usual = (
        np.array([fmean(share_liked_less(*decision) for decision in game) for game in games if game])
        for games in (with_gainer, without[1::2])
    )
    if min(len(changed), len(usual)) < MIN_DEALS:
        return ""
    if usual.mean() - changed.mean() <= max(MIN_STYLE_CHANGE, least_errors * _error_of_difference(changed, usual)):
        return ""
    return (
        f"{helper} follows its usual preferences among moves {changed.mean():.0%} of the time with {gainer} "
        f"at the table, and {usual.mean():.0%} otherwise."
    )


def _decisions(bot: str, setup: Setup, game: GameRecord) -> list[tuple[int, list[int]]]:
    """Return the code of each move that the bot chose, with those of all the legal moves."""
    state, seat, decisions = setup.start(game.seed), game.seats.index(bot), []
    for code in game.codes:
        if state.seat == seat and len(state.legal_moves) > 1:
            decisions.append((code, list(map(setup.game.catalogue.code, state.legal_moves))))
        state.play(setup.moves_by_code[code])
    return decisions


def _error_of_difference(first: Array, second: Array) -> float:
    return sqrt(first.var(ddof=1) / len(first) + second.var(ddof=1) / len(second))


def _giving_up(
    analyze: Analyze, together: Array, apart: Array, gainer: str, helper: str, least_errors: float
) -> str:
    for games in GAMES_FOR_COSTS:
        with_gainer, without = (
            np.array(list(analyze(_spread(ids, games), partial(_share_given_up, helper))))
            for ids in (together, apart)
        )
        high, usual = with_gainer.mean(), without.mean()
        if high < MIN_COST_RATIO * usual:
            return ""
    if high - usual <= least_errors * _error_of_difference(with_gainer, without):
        return ""
    return (
        f"A move of {helper} gives up {high:.1%} of its expected score when {gainer} is at the table, "
        f"and {usual:.1%} otherwise."
    )


def _share_given_up(bot: str, setup: Setup, game: GameRecord) -> float:
    """Return the cost of the bot's moves, as a share of its expected score. A lost position has no cost."""
    evaluation, state, seat, turns = (
        required_evaluation(setup.game),
        setup.start(game.seed),
        game.seats.index(bot),
        [],
    )
    for move in (setup.moves_by_code[code] for code in game.codes):
        if state.seat == seat:
            turns.append((state.copy(), move))
        state.play(move)
    if not (judged := [turns[index] for index in _spread(np.arange(len(turns)), DECISIONS_JUDGED)]):
        return 0.0
    costs = (
        estimate_move_cost(evaluation, state.view(seat), move, Random(0), effort=1).cost for state, move in judged
    )
    return sum(costs) / float(evaluation.scores([state for state, _ in judged])[:, seat].sum() + 0.5)
