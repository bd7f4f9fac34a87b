"""Turns an evaluation's strengths into the chances of each place.

A seat has a strength for each place. The chance of a finishing order is proportional to exp(total), where the
total adds up each seat's strength for the place that it has in that order. So every seat gets one place, and every
place gets one seat. With two seats, this is the logistic function of the gap between them.

Places are counted from 0 here. Seats that share a rank split the places that they cover evenly.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, permutations
from typing import Any

import numpy as np

Array = Any  # A numpy array. The numpy type stubs lose the type in most arithmetic.
IMPOSSIBLE = -40.0
"""A seat's strength for a place that it cannot get."""


@cache
def _orders(players: int) -> Array:
    """Return every finishing order, indexed [order, seat * players + place]. It is 1 if the seat has the place."""
    return np.eye(players)[list(permutations(range(players)))].reshape(-1, players * players)


def place_chances(strengths: Array) -> Array:
    """Return each seat's chance of each place. Both arrays are indexed [state, seat, place]."""
    orders = _orders(strengths.shape[1])
    totals = orders @ strengths.reshape(len(strengths), -1).T
    odds = np.exp(totals - totals.max(axis=0))
    return ((odds / odds.sum(axis=0)).T @ orders).reshape(strengths.shape)


def expected_scores(chances: Array) -> Array:
    """Turn the result of `place_chances` into the share of the other seats that each seat can expect to beat."""
    return chances @ np.linspace(1, 0, chances.shape[-1])


def pairwise_chances(strengths: Array) -> Array:
    """Return the chance that the lower-numbered seat of each pair of seats finishes above the other.

    `strengths` is indexed [state, seat, place, style]. The result is indexed [state, pair, lower seat's style,
    higher seat's style]. The seats outside the pair have the mean of their styles.
    """
    states, players, _, styles = strengths.shape
    by_seat = strengths.transpose(1, 2, 3, 0).astype(np.float64, order="C")  # With the state last, it is faster.
    by_seat -= by_seat.max(axis=1, keepdims=True)
    odds, usual_odds = np.exp(by_seat), np.exp(by_seat.mean(axis=2))
    pairs = list(combinations(range(players), 2))
    result = np.empty((len(pairs), styles, styles, states), np.float32)
    for number, pair in enumerate(pairs):
        others = [seat for seat in range(players) if seat not in pair]
        above = below = 0
        for better, worse in pairs:
            left = [place for place in range(players) if place not in (better, worse)]
            rest = sum(usual_odds[others, list(order)].prod(axis=0) for order in permutations(left))
            lower, higher = odds[pair[0], :, :, None], odds[pair[1], :, None]
            above = above + rest * lower[better] * higher[worse]
            below = below + rest * lower[worse] * higher[better]
        result[number] = above / (above + below)
    return result.transpose(3, 0, 1, 2)


def strengths_from_ranks(ranks: Sequence[Sequence[int]]) -> Array:
    """Return the strengths of finished games, indexed [state, seat, place]."""
    rank = np.array(ranks)[:, :, None]
    sharing = (rank == rank.swapaxes(1, 2)).sum(axis=2, keepdims=True)
    place = np.arange(1, rank.shape[1] + 1)
    return np.where((rank <= place) & (place < rank + sharing), 0, IMPOSSIBLE)


def strengths_from_winning_chances(chances: Array) -> Array:
    """Return strengths, indexed [state, seat, place], that give these chances of first place.

    They assume that a seat that is more likely to win is also more likely to be second rather than third.
    """
    logs = np.log(np.maximum(chances, np.exp(IMPOSSIBLE)))
    strengths = logs[:, :, None] * np.arange(chances.shape[1])[::-1]
    strengths[:, :, 0] += logs - np.log(place_chances(strengths)[:, :, 0])
    return strengths
