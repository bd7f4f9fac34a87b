"""A trial of a plugin's game before any bot meets it, which names the usual mistakes."""

import json
from dataclasses import fields, is_dataclass
from random import Random

from arena.engine.setup import Setup
from arena.engine.state import ENDLESS_GAME_MESSAGE, State
from arena.engine.view import View
from arena.errors import ArenaError
from arena.games import BUILT_IN
from arena.plugins import blame

LONGEST_TRIAL = 20_000


def vet(setup: Setup) -> None:
    if setup.game.id in BUILT_IN:
        return
    try:
        problem = _problem(setup)
    except Exception as error:
        if blame.place_in_a_plugin(error):
            raise blame.bug(error) from None
        problem = str(error)
    if problem:
        raise ArenaError(f"a bug in a plugin: in {setup.game.id}, {problem}. {blame.WAY_OUT}")


def _problem(setup: Setup) -> str:
    state = setup.start(b"trial")
    if problem := _problem_of_a_table(state.seen_by(0)):
        return problem
    if not _plays_to_the_end(state):
        return ENDLESS_GAME_MESSAGE
    scores = state.scores()
    if not isinstance(scores, list | tuple) or len(scores) != setup.players:
        return f"`scores` gave {scores!r:.60}, and must give a list with a number for each seat"
    try:
        json.dumps(state.figures.copy(), allow_nan=False)
    except (AttributeError, TypeError, ValueError):
        return "`figures` must be a @property that gives a dict of JSON values"
    again = setup.start(b"trial")
    _plays_to_the_end(again)
    if state.view(0) != again.view(0):
        return "one seed gave two different games. Take all chance from self.luck"
    return ""


def _plays_to_the_end(state: State) -> bool:
    rng = Random(0)
    for _ in range(LONGEST_TRIAL):
        if state.is_over:
            return True
        state.play(rng.choice(state.legal_moves))
    return False


def _problem_of_a_table(table: object) -> str:
    if not is_dataclass(table):
        return f"`seen_by` gave a {type(table).__name__}, and must give a frozen dataclass"
    if taken := [field.name for field in fields(table) if field.name != "hand" and hasattr(View, field.name)]:
        return f"the table has a field {taken[0]}, which every view has already. Rename it"
    try:
        hash(table)
    except TypeError:
        return "what `seen_by` gives must be a frozen dataclass that holds tuples, and no lists, sets or dicts"
    return ""
