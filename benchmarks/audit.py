"""Measures how often the audit finds planted cheats, and how often it reports something in an honest league."""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations
from random import Random

import numpy as np

from arena.games import DEFAULT_GAMES
from arena.plugins.games import get_game
from arena.tools.audit import same_play
from arena.tools.audit.collusion import find_collusion
from tests.audit_simulations import Thrower, Weighted, play_league

LEAGUES = 80
FIRST_SEED = 100  # The audit's thresholds were chosen on lower seeds.
ENTRANTS = 30
OPTIONS = {"reinforcements": {"max_turns": 100}}
EDITS = {"exact": {}, "weights changed by 5%": {"nudge": 0.05}, "2% random moves": {"slips": 0.02}}
TABLES = {2: 60, 4: 20}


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
