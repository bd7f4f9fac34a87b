"""Measures how often the audit finds planted cheats, and how often it reports something in an honest league.

An honest bot scores each move with its own weights: a sensible set that all share, plus its own large noise.
The bots play real games in this process, and the audit's own functions judge them.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import combinations
from random import Random

import numpy as np

from arena.games import DEFAULT_GAMES
from arena.plugins.games import get_game
from arena.referee.referee import Player, play_game
from arena.store.outcomes import Outcomes
from arena.tools.audit import same_play
from arena.tools.audit.collusion import find_collusion
from arena.workers.units import seat_order

LEAGUES = 80
FIRST_SEED = 100  # The audit's thresholds were chosen on lower seeds.
ENTRANTS = 30
DEALS = 10
OPTIONS = {"reinforcements": {"max_turns": 100}}
EDITS = {"exact": {}, "weights changed by 5%": {"nudge": 0.05}, "2% random moves": {"slips": 0.02}}
TABLES = {2: 60, 4: 20}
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


def answers(setup, bot, questions):
    given = []
    for number, game in enumerate(questions):
        state = setup.start(game.key)
        bot.start(state.view(game.seat), number)
        for decision, code in enumerate(game.codes):
            if decision in game.decisions:
                given.append(setup.game.catalogue.code(bot.choose(state.view(game.seat))))
            state.play(setup.moves_by_code[code])
    return given


def colluders(setup, bots, tables, seed):
    records, outcomes = play_league(setup, bots, tables, seed)
    found = find_collusion(outcomes, lambda ids, work: [work(setup, records[id - 1]) for id in ids], True)
    return records, [set(each.keys) for each in found]


def alike(answers_by_game):
    pairs = {game: list(same_play.compare_answers(given)) for game, given in answers_by_game.items()}
    return {pair.bots for flagged in same_play.suspicious_pairs(pairs).values() for pair in flagged}


def trial(seed):
    """Return what the audit finds in one league of both card games, first honest and then with cheats."""
    rng, players = Random(seed), 4 if seed % 2 else 2
    bots = {f"bot{number}": Weighted(seed * 100 + number) for number in range(ENTRANTS)}
    tables = [rng.sample(list(bots), players) for _ in range(TABLES[players])]
    asked, helpers, twins = {}, [], []
    for game in DEFAULT_GAMES:
        setup = get_game(game).setup(players, OPTIONS.get(game, {}))
        records, pairs = colluders(setup, bots, tables, seed)
        helpers += pairs
        asked[game] = setup, same_play.choose_questions(setup, rng.sample(records, same_play.GAMES_ASKED))
        if players == 2:
            field = {name: bots[name] for name in list(bots)[:8]} | {"bot1": Thrower(bots["bot0"].number)}
            twins += colluders(setup, field, list(combinations(field, 2)), seed)[1]

    def ask(field):
        return {
            game: {name: answers(setup, bot, questions) for name, bot in field.items()}
            for game, (setup, questions) in asked.items()
        }

    honest = ask(bots)
    found = {"honest: same-play": bool(alike(honest)), "honest: collusion": bool(helpers)}
    found["honest: either"] = any(found.values())
    originals = list(bots)[:5]
    for label, edits in EDITS.items():
        copies = ask({f"{name}'": Weighted(bots[name].number, **edits) for name in originals})
        flagged = alike({game: honest[game] | copies[game] for game in asked})
        found[f"copy, {label}"] = np.mean([(name, f"{name}'") in flagged for name in originals])
    return found | ({"a twin that throws its games": {"bot0", "bot1"} in twins} if players == 2 else {})


if __name__ == "__main__":
    trials = []
    with ProcessPoolExecutor() as pool:
        for found in pool.map(trial, range(FIRST_SEED, FIRST_SEED + LEAGUES)):
            trials.append(found)
            print(len(trials), *(f"{rate:.1f}" for rate in found.values()), file=sys.stderr, flush=True)
    print("| case | leagues | reported |")
    for case in trials[0]:
        rates = [found[case] for found in trials if case in found]
        print(f"| {case} | {len(rates)} | {np.mean(rates):.1%} |")
