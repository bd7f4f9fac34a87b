"""Turns the evaluation's many measures of a game's luck into one number for each pair of seats.

A lead is worth more to the better bot. So the evaluation measures luck for each pair of styles in which two bots
might play. This module learns which mix of those styles describes each bot: the league's mix, plus the bot's own
difference from it. It learns after each deal, with an extended Kalman filter.

Each measure has a mean of 0. A deal's mixes come only from earlier deals, so its blended luck has a mean of 0 too.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from arena.store.outcomes import Array
from arena.store.records import GameRecord

LEAGUE = ""
"""The key of the league's own mix. No entrant has this key."""

# The priors were tuned on fields of house bots, example bots and blundering copies of `tactician`.
USUAL_MIX = np.array([0.25, 0.45, 0.2, 0.1])
"""The styles of the built-in evaluations are the best known play, `tactician`, `greedy` and `random`."""
MIX_PER_SCORE = np.array([1.5, 1.0, 0.0, -2.5])
"""How a bot's mix usually changes as its score rises."""
LEAGUE_MIX_VARIANCE = 0.01
BOT_MIX_VARIANCE = 0.02
SCORE_VARIANCE = 0.02
UNEXPLAINED_SCORE_VARIANCE = 0.004
SCALE_VARIANCE = 0.002
PLUGIN_SCALE_VARIANCE = 0.05
"""A plugin's evaluation has one style, and may be poor. Its mix is only a scale, which must be free to shrink."""
DEAL_VARIANCE = 0.025


@dataclass
class Belief:
    """A normal distribution over a bot's lead in score, and then its share of each style."""

    mean: Array
    covariance: Array

    def packed(self) -> bytes:
        return bytes(np.vstack([self.mean, self.covariance]).astype("<f8").tobytes())

    @classmethod
    def unpacked(cls, data: bytes, styles: int) -> Self:
        rows = np.frombuffer(data, "<f8").reshape(-1, styles + 1)
        return cls(rows[0], rows[1:])


def _prior(key: str, styles: int) -> Belief:
    mean, covariance = np.zeros(styles + 1), np.zeros((styles + 1, styles + 1))
    has_styles, shifts = styles == len(USUAL_MIX), np.eye(styles) - 1 / styles
    if key == LEAGUE:
        mean[1:] = USUAL_MIX if has_styles else 1 / styles
        scale = SCALE_VARIANCE if has_styles else PLUGIN_SCALE_VARIANCE
        covariance[1:, 1:] = LEAGUE_MIX_VARIANCE * shifts + scale / styles**2
    else:
        with_score = np.append(1, MIX_PER_SCORE if has_styles else np.zeros(styles))
        covariance += SCORE_VARIANCE * np.outer(with_score, with_score)
        covariance[0, 0] += UNEXPLAINED_SCORE_VARIANCE
        covariance[1:, 1:] += BOT_MIX_VARIANCE * shifts + SCALE_VARIANCE / 2 / styles**2
    return Belief(mean, covariance)


class StyleBlend:
    """The mixes of the bots in one game, under one version of its evaluation."""

    def __init__(self, load: Callable[[str], bytes | None] = lambda key: None) -> None:
        """`load` returns what an earlier blend has learnt about a bot or about LEAGUE, if anything."""
        self._load = load
        self.beliefs: dict[str, Belief] = {}

    def blend(self, games: Sequence[GameRecord], measures: Sequence[Array]) -> Array:
        """Return the luck of whole deals, indexed [game, pair of seats], and learn from them.

        `measures` has the result of `measure_pair_luck` for each game.
        """
        players = len(games[0].seats)
        for key in {LEAGUE, *games[0].seats} - self.beliefs.keys():
            stored, styles = self._load(key), measures[0].shape[-1]
            self.beliefs[key] = Belief.unpacked(stored, styles) if stored else _prior(key, styles)
        deals = (slice(start, start + players) for start in range(0, len(games), players))
        return np.concatenate([self._blend_deal(games[deal], measures[deal]) for deal in deals])

    def _blend_deal(self, games: Sequence[GameRecord], measures: Sequence[Array]) -> Array:
        players, seat_pairs = len(games), list(combinations(range(len(games)), 2))
        mixes = {bot: self._mix(bot) for bot in games[0].seats}
        luck = np.zeros((players, len(seat_pairs)), np.float32)
        totals: dict[tuple[str, str], tuple[float, Array]] = {}
        for rotation, game in enumerate(games):
            for pair, (lower, higher) in enumerate(seat_pairs):
                one, other, matrix = game.seats[lower], game.seats[higher], measures[rotation][pair]
                luck[rotation, pair] = mixes[one] @ matrix @ mixes[other]
                lead = np.sign(game.ranks[higher] - game.ranks[lower]) / 2
                if one > other:
                    one, other, lead, matrix = other, one, -lead, -matrix.T
                total_lead, total_matrix = totals.get((one, other), (0.0, 0.0))
                totals[one, other] = total_lead + lead, total_matrix + matrix
        for (one, other), (total_lead, total_matrix) in totals.items():
            self._learn(one, other, total_lead / players, total_matrix / players)
        return luck

    def _mix(self, bot: str) -> Array:
        return (self.beliefs[LEAGUE].mean + self.beliefs[bot].mean)[1:]

    def _learn(self, one: str, other: str, lead: float, matrix: Array) -> None:
        """Fit one deal. Its lead over 50% is modelled as the bots' own leads plus the blended luck."""
        by_own_mix, by_other_mix = matrix @ self._mix(other), self._mix(one) @ matrix
        expected = self.beliefs[one].mean[0] - self.beliefs[other].mean[0] + self._mix(one) @ by_own_mix
        beliefs = [self.beliefs[key] for key in (one, other, LEAGUE)]
        slopes = [np.append(1, by_own_mix), np.append(-1, by_other_mix), np.append(0, by_own_mix + by_other_mix)]
        gains = [belief.covariance @ slope for belief, slope in zip(beliefs, slopes, strict=True)]
        variance = DEAL_VARIANCE + sum(map(np.dot, gains, slopes))
        for belief, gain in zip(beliefs, gains, strict=True):
            belief.mean = belief.mean + gain * (lead - expected) / variance
            belief.covariance = belief.covariance - np.outer(gain, gain) / variance
