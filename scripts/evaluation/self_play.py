"""Plays self-play games for training the evaluation, and computes a target value for each of their states.

A "style" is a way of choosing moves: the network itself (BEST), `tactician`, `greedy` or `random`.
"""

from functools import partial
from importlib import import_module
from random import Random
from typing import NamedTuple

import numpy as np

from arena.engine import lookahead
from arena.engine.luck_analysis import ValueTrace, trace_values
from arena.engine.network import Network, NetworkEvaluation
from arena.plugins.games import get_game
from arena_bots.greedy import Greedy
from arena_bots.tactician import Tactician

from .fitting import chances_in

BEST, TACTICIAN, GREEDY, RANDOM = STYLES = range(4)
QUICK_STYLE_SHARES = (0, 0.5, 0.3, 0.2)
MIXED_SHARE = 0.2  # The share of players that take some of their moves from another style.
OTHER_OPTIONS_SHARE = 0.08
SHORTLIST_SIZE = 4
ALTERNATIVES = 12  # The alternatives sampled for each step. Playing more games is cheaper than sampling more.
HEURISTIC_BOTS = {TACTICIAN: Tactician(), GREEDY: Greedy()}


class Tables(NamedTuple):
    """The games that a stage of training plays."""

    size_shares: dict
    style_shares: tuple
    max_decisions: int
    """After this many decisions, the evaluation replaces the rest of the game."""
    quick_share: float = 0
    """The share of games in which nobody searches. They cost little, and teach the network the other styles."""
    exploration: float = 0.03
    """The share of BEST's moves that are random, so that the network also sees bad moves."""


class Examples(NamedTuple):
    """Training examples. Each array is indexed [state, seat]. `chances` holds the targets, for each place."""

    rows: np.ndarray
    styles: np.ndarray
    chances: np.ndarray


class PlayedGame(NamedTuple):
    rows: np.ndarray
    styles: np.ndarray
    values: ValueTrace
    explored: list


def features_module(game):
    return import_module(f"{type(get_game(game)).__module__.rpartition('.')[0]}.features")


def evaluation_with(game, weights):
    networks = dict.fromkeys(get_game(game).players, Network(weights))
    return NetworkEvaluation(features_module(game).extract_features, networks)


def new_setup(game, rng, size_shares):
    rules, options = get_game(game), {}
    if rng.random() < OTHER_OPTIONS_SHARE:
        choices = {name: kind for name, kind in rules.options.items() if isinstance(kind, tuple)}
        options = {name: rng.choice(kind) for name, kind in choices.items() if rng.random() < 0.6}
    if "suits" in rules.options and rng.random() < 0.25:
        options["suits"] = "dealt"
    return rules.setup(rng.choices(list(size_shares), list(size_shares.values()))[0], options)


def new_style(rng, style_shares):
    """Return a random mixture of styles: the probability that a player uses each style for a move."""
    mixture = np.zeros(len(STYLES), np.float32)
    share = rng.random() / 2 if rng.random() < MIXED_SHARE else 0
    mixture[rng.choices(STYLES, style_shares)[0]] += 1 - share
    mixture[rng.choice(STYLES[1:])] += share
    return mixture


def best_move(evaluation, view, rng):
    """Search one move ahead. The search uses samples of the view, so it never sees the real hidden cards."""

    def ranked(moves, samples):
        reached = lookahead.play_each_move(view.sample_states(rng, samples), moves)
        values = evaluation.scores(reached)[:, view.seat].reshape(len(moves), samples).mean(axis=1)
        return [moves[index] for index in np.argsort(-values, kind="stable")]

    moves = rng.sample(view.legal_moves, len(view.legal_moves))  # This stops ties from favouring one target seat.
    if len(moves) > SHORTLIST_SIZE:
        moves = ranked(moves, 1)[:SHORTLIST_SIZE]
    return ranked(moves, 36 if view.phase in ("defend", "heal") else 7)[0]


def play(evaluation, setup, key, styles, rng, is_trained, tables):
    """Play one game. Return the states, the moves between them, and whether each move was exploratory."""
    state, states, moves, explored = setup.start(key), [], [], []
    mixtures = styles.tolist()
    while not state.is_over and len(moves) < tables.max_decisions:
        view, style = state.view(state.seat), rng.choices(STYLES, mixtures[state.seat])[0]
        explored.append(style == BEST and rng.random() < (0.3 if view.phase == "draft" else tables.exploration))
        if style == RANDOM or explored[-1]:
            move = rng.choice(view.legal_moves)
        elif style == BEST and is_trained:
            move = best_move(evaluation, view, rng)
        else:
            move = HEURISTIC_BOTS[style or TACTICIAN].choose(view)
        states.append(state.copy())
        moves.append(move)
        state.play(move)
    return [*states, state], moves, explored


def targets(reached, expected, explored, td_lambda):
    """Return TD(lambda) targets, averaging each step over its draws and dice. Exploratory moves cut the trace."""
    returns = reached.copy()
    for step in reversed(range(len(explored))):
        if not explored[step]:
            returns[step] = expected[step + 1] + td_lambda * (returns[step + 1] - reached[step + 1])
    return returns[:-1]


def play_training_game(evaluation, game, seed, is_trained, tables):
    rng = Random(seed)
    setup, key = new_setup(game, rng, tables.size_shares), f"training {seed}".encode()
    is_quick = tables.quick_share and rng.random() < tables.quick_share
    style_shares = QUICK_STYLE_SHARES if is_quick else tables.style_shares
    styles = np.array([new_style(rng, style_shares) for _ in range(setup.players)])
    states, moves, explored = play(evaluation, setup, key, styles, rng, is_trained, tables)
    measure = partial(chances_in, styles)
    if is_trained:
        codes = list(setup.game.catalogue.codes(moves))
        steps = trace_values(evaluation, setup, key, codes, measure, ALTERNATIVES)
    else:  # Measuring luck is slow, and an untrained network would measure only noise.
        steps = [measure(evaluation.strengths_of_any(states))] * 2
    return PlayedGame(evaluation.rows(states[:-1]), styles, ValueTrace(*steps), explored)


def game_examples(played, td_lambda):
    kept = ~np.array(played.explored)
    chances = targets(*played.values, played.explored, td_lambda)[kept].astype(np.float32)
    return Examples(played.rows[kept], np.tile(played.styles, (len(chances), 1, 1)), chances)


def join_by_table_size(parts):
    """Concatenate named tuples of arrays, and return one named tuple for each table size."""
    by_size = {}
    for part in parts:
        by_size.setdefault(part.rows.shape[1], []).append(part)
    return [group[0]._make(map(np.concatenate, zip(*group, strict=True))) for _, group in sorted(by_size.items())]


def play_for_examples(game, weights, is_trained, td_lambda, tables, seeds):
    evaluation = evaluation_with(game, weights)
    return join_by_table_size(
        game_examples(play_training_game(evaluation, game, seed, is_trained, tables), td_lambda) for seed in seeds
    )
