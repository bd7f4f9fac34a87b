"""Tests a plugin's game with random moves before a league starts, to report common mistakes in it."""

import json
from dataclasses import fields, is_dataclass
from random import Random

from arena.engine.setup import Setup
from arena.engine.state import ENDLESS_GAME_MESSAGE, State
from arena.engine.view import View
from arena.errors import ArenaError
from arena.games import BUILT_IN
from arena.plugins import bug_reports

MAX_DECISIONS = 20_000


def check_game(setup: Setup) -> None:
    if setup.game.id in BUILT_IN:
        return
    try:
        problem = _find_problem(setup)
    except Exception as error:
        if bug_reports.plugin_location(error):
            raise bug_reports.bug_error(error) from None
        problem = str(error)
    if problem:
        raise ArenaError(f"a bug in a plugin: in {setup.game.id}, {problem}. {bug_reports.FIX_HINT}")


def _find_problem(setup: Setup) -> str:
    state = setup.start(b"trial")
    if problem := _find_table_problem(state.seen_by(0)):
        return problem
    if not _plays_to_the_end(state):
        return ENDLESS_GAME_MESSAGE
    scores = state.scores()
    if not isinstance(scores, list | tuple) or len(scores) != setup.players:
        return f"`scores` returned {scores!r:.60}, but must return a list with a number for each seat"
    try:
        json.dumps(state.figures.copy(), allow_nan=False)
    except (AttributeError, TypeError, ValueError):
        return "`figures` must be a @property that returns a dict of JSON values"
    again = setup.start(b"trial")
    _plays_to_the_end(again)
    if state.view(0) != again.view(0):
        return "one seed gave two different games. Take all randomness from self.luck"
    return ""


def _plays_to_the_end(state: State) -> bool:
    rng = Random(0)
    for _ in range(MAX_DECISIONS):
        if state.is_over:
            return True
        state.play(rng.choice(state.legal_moves))
    return False


def _find_table_problem(table: object) -> str:
    if not is_dataclass(table):
        return f"`seen_by` returned a {type(table).__name__}, but must return a frozen dataclass"
    if taken := [field.name for field in fields(table) if field.name != "hand" and hasattr(View, field.name)]:
        return f"`seen_by` returns a field {taken[0]}, but every view already has that name. Rename it"
    try:
        hash(table)
    except TypeError:
        return "`seen_by` must return a frozen dataclass that holds tuples, and no lists, sets or dicts"
    return ""
