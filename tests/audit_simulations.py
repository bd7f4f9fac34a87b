"""Simulated entrants for the audit's tests and its benchmark. They play real games in this process.

An honest bot scores each move with its own weights: a sensible set that all share, plus its own large noise.
"""

from functools import cache
from random import Random

import numpy as np

from arena.referee.referee import Player, play_game
from arena.store.outcomes import Outcomes
from arena.workers.units import seat_order

DEALS = 10
SHARED = {"Attack": 1.0, "Defend": 0.7, "Discard": -0.7, "EndTurn": -1.0, "Attack power": 1.0, "Defend power": 0.5}
SHARED |= {"Attack king": -1.5, "Defend king": -1.5, "Attack target": -0.5, "Found power": 0.7}


@cache
def move_features(move):
    kind, card = type(move).__name__, getattr(move, "card", None)
    features = {kind: 1.0, f"{kind} {getattr(move, 'stack', '')}": 0.3, f"{kind} {getattr(move, 'suit', '')}": 0.3}
    if card:
        features[f"{kind} power"] = (getattr(card, "value", None) or card.base_power) / 5
        features[f"{kind} king"] = float(getattr(card, "rank", 0) == 13)
    return features


class Weighted(Player):
    def __init__(self, number, nudge=0.0, slips=0.0):
        """A copy has the same number. `nudge` changes each weight. `slips` is the share of random moves."""
        self.number, self.nudge, self.slips = number, nudge, slips
        self.weight, self.base_score = cache(self.weight), cache(self.base_score)

    def weight(self, feature):
        own = SHARED.get(feature, 0) + Random(f"{self.number} {feature}").gauss(0, 0.6)
        return own * (1 + Random(feature).gauss(0, self.nudge))

    def base_score(self, move):
        return sum(self.weight(feature) * value for feature, value in move_features(move).items())

    def start(self, view, seed):
        self.rng = Random(seed)

    def choose(self, view):
        if self.slips and self.rng.random() < self.slips:
            return self.rng.choice(view.legal_moves)
        is_armies = view.game == "four-armies"
        sizes = (
            [army.health[-1] / 5 if army.health else 0 for army in view.armies]
            if is_armies
            else [len(kingdom.stacks) / 2 for kingdom in view.kingdoms]
        )

        bonus = {None: 0} | {seat: self.weight("Attack target") * size for seat, size in enumerate(sizes)}

        def score(move):
            total = self.base_score(move) + bonus[getattr(move, "opponent", None)]
            if is_armies and (card := getattr(move, "card", None)):
                total += self.weight(f"{type(move).__name__} health") * view.health(card) / 5
            return total

        return max(view.legal_moves, key=score)


class Thrower(Weighted):
    """Plays its worst moves while its twin is at the table."""

    is_throwing = False

    def choose(self, view):
        return min(view.legal_moves, key=self.base_score) if self.is_throwing else super().choose(view)


def play_league(setup, bots, tables, seed):
    records, names = [], list(bots)
    for number, table in enumerate(tables):
        bots["bot1"].is_throwing = "bot0" in table
        for deal in range(1, DEALS + 1):
            for rotation in range(setup.players):
                seats = tuple(table[index] for index in seat_order(setup.players, deal, rotation))
                records.append(
                    play_game(setup, f"{seed} {number}".encode(), deal, seats, [bots[name] for name in seats])
                )
    seats, zeros = (
        np.array([[names.index(name) for name in game.seats] for game in records]),
        np.zeros(len(records), int),
    )
    ranks = np.array([game.ranks for game in records])
    return records, Outcomes(
        names, [setup.game.id], np.arange(1, len(records) + 1), zeros, zeros, seats, ranks, 0 * seats
    )
