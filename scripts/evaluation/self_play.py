"""Games between mixtures of styles, and what each of their states turned out to be worth."""

from functools import partial
from importlib import import_module
from random import Random
from typing import NamedTuple

import numpy as np

from arena.engine import lookahead
from arena.engine.course import Course, course
from arena.engine.evaluation import shares
from arena.engine.network import Network, NetworkEvaluation
from arena.plugins.games import get_game
from arena_bots.greedy import Greedy
from arena_bots.tactician import Tactician

BEST, TACTICIAN, GREEDY, RANDOM = STYLES = range(4)
HOW_OFTEN = (0.34, 0.31, 0.22, 0.13)
MIXED = 0.2  # The share of players that take some of their moves from another style.
EXPLORING = 0.03  # The share of the best style's moves that are random, so that it learns what bad ones lead to.
TABLES = {2: 0.92, 3: 0.05, 4: 0.03}
OTHER_OPTIONS = 0.08
LONGEST = 400  # Decisions. The evaluation stands in for the rest.
SHORTLIST = 4
FUTURES = 12  # Of each step. More would cost more than more games do.
RULES_OF_THUMB = {TACTICIAN: Tactician(), GREEDY: Greedy()}


class Lessons(NamedTuple):
    """Each is by state and seat."""

    rows: np.ndarray
    styles: np.ndarray
    chances: np.ndarray


class Played(NamedTuple):
    rows: np.ndarray
    styles: np.ndarray
    course: Course
    explored: list


def features_of(game):
    return import_module(f"{type(get_game(game)).__module__.rpartition('.')[0]}.features")


def new_setup(game, rng):
    rules, options = get_game(game), {}
    if rng.random() < OTHER_OPTIONS:
        choices = {name: kind for name, kind in rules.options.items() if isinstance(kind, tuple)}
        options = {name: rng.choice(kind) for name, kind in choices.items() if rng.random() < 0.6}
    if "suits" in rules.options and rng.random() < 0.25:
        options["suits"] = "dealt"
    return rules.setup(rng.choices(list(TABLES), list(TABLES.values()))[0], options)


def new_style(rng, how_often):
    """How often a player takes its move from each style."""
    mixture = np.zeros(len(STYLES), np.float32)
    share = rng.random() / 2 if rng.random() < MIXED else 0
    mixture[rng.choices(STYLES, how_often)[0]] += 1 - share
    mixture[rng.choice(STYLES[1:])] += share
    return mixture


def best_move(evaluation, view, rng):
    """One move ahead, on samples of what the seat knows, so that no hidden card is ever played on."""

    def ranked(moves, samples):
        reached = lookahead.after_each(view.sample_states(rng, samples), moves)
        values = evaluation.chances(reached)[:, view.seat].reshape(len(moves), samples).mean(axis=1)
        return [moves[index] for index in np.argsort(-values, kind="stable")]

    moves = view.legal_moves
    if len(moves) > SHORTLIST:
        moves = ranked(moves, 1)[:SHORTLIST]
    return ranked(moves, 36 if view.phase in ("defend", "heal") else 7)[0]


def play(evaluation, setup, key, styles, rng, is_trained):
    """Gives the states, the moves between them, and which of them were explorations."""
    state, states, moves, explored = setup.start(key), [], [], []
    mixtures = styles.tolist()
    while not state.is_over and len(moves) < LONGEST:
        view, style = state.view(state.seat), rng.choices(STYLES, mixtures[state.seat])[0]
        explored.append(style == BEST and rng.random() < (0.3 if view.phase == "draft" else EXPLORING))
        if style == RANDOM or explored[-1]:
            move = rng.choice(view.legal_moves)
        elif style == BEST and is_trained:
            move = best_move(evaluation, view, rng)
        else:
            move = RULES_OF_THUMB[style or TACTICIAN].choose(view)
        states.append(state.copy())
        moves.append(move)
        state.play(move)
    return [*states, state], moves, explored


def targets(reached, expected, explored, trace):
    """TD(lambda), with each step's value averaged over its draws and dice. An exploration teaches nothing."""
    returns = reached.copy()
    for step in reversed(range(len(explored))):
        if not explored[step]:
            returns[step] = expected[step + 1] + trace * (returns[step + 1] - reached[step + 1])
    return returns[:-1]


def new_game(evaluation, game, seed, is_trained, how_often=HOW_OFTEN):
    rng = Random(seed)
    setup, key = new_setup(game, rng), f"training {seed}".encode()
    styles = np.array([new_style(rng, how_often) for _ in range(setup.players)])
    states, moves, explored = play(evaluation, setup, key, styles, rng, is_trained)
    measure = partial(chances_in, styles)
    if is_trained:
        codes = list(setup.game.catalogue.codes(moves))
        steps = course(evaluation, lookahead.steps(setup, key, codes, FUTURES), measure)
    else:  # Luck is dear to measure, and an untrained network would measure only noise.
        steps = [measure(evaluation.of_any(states))] * 2
    return Played(evaluation.rows(states[:-1]), styles, Course(*steps), explored)


def chances_in(styles, strengths):
    return shares((strengths * styles).sum(axis=2))


def lessons_of_a_game(played, trace):
    kept = ~np.array(played.explored)
    chances = targets(*played.course, played.explored, trace)[kept].astype(np.float32)
    return Lessons(played.rows[kept], np.tile(played.styles, (len(chances), 1, 1)), chances)


def by_table(lessons):
    """Joins those of each table size. They are named tuples of arrays."""
    tables = {}
    for lesson in lessons:
        tables.setdefault(lesson.rows.shape[1], []).append(lesson)
    return [own[0]._make(map(np.concatenate, zip(*own, strict=True))) for _, own in sorted(tables.items())]


def lessons_of(game, weights, is_trained, trace, seeds):
    evaluation = NetworkEvaluation(features_of(game).describe, Network(weights))
    return by_table(lessons_of_a_game(new_game(evaluation, game, seed, is_trained), trace) for seed in seeds)
