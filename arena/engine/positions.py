"""A position as plain data, and what a game needs to read its own part of one."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeVar

from arena import spelling, validation
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.errors import InputError

Item = TypeVar("Item")
EVERY_POSITION = ("game", "players", "options", "to_move")
LONGEST_LIST = 200


def written(state: State) -> dict[str, Any]:
    setup = state._setup
    if state.to_move is None:
        raise InputError("the game is over, and a position is at a decision. Take an earlier one.")
    common = {
        "game": setup.game.id,
        "players": setup.players,
        "options": json.loads(json.dumps(dict(setup.options))),
        "to_move": state.seat,
    }
    return common | setup.game.write_position(state)


def read(setup: Setup, key: bytes, data: Mapping[str, Any]) -> State:
    """Like any state, it plays on while only one move is legal."""
    state = setup.empty_state(key)
    state.seat = validation.Keys(data).whole("to_move", 0, setup.players - 1, default=0)
    setup.game.read_position(
        state, validation.Keys({name: data[name] for name in data if name not in EVERY_POSITION})
    )
    state._relist()
    if state.is_over:
        raise InputError(f"to_move: seat {state.seat} has no legal move here. Give it a card, or change the phase.")
    state._settle()
    return state


def table(value: object, known: Collection[str]) -> validation.Keys:
    return validation.Keys(validation.keyed(dict(value) if isinstance(value, Mapping) else value, known))


def items(value: object, read_one: Callable[[Any], Item], count: int | None = None) -> list[Item]:
    """Of a list, or of words in one text."""
    listed = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(listed, list | tuple) or len(listed) > LONGEST_LIST or count not in (None, len(listed)):
        wanted = f"{count}, one for each seat, as `players` says" if count else f"at most {LONGEST_LIST}"
        raise InputError(f"{spelling.quote(value)} will not do here. Give a list of {wanted}.")
    found = []
    for index, item in enumerate(listed):
        with validation.at(f"[{index}]"):
            found.append(read_one(item))
    return found


def one_of(values: Iterable[Item], what: str, way_out: str = "") -> Callable[[Any], Item]:
    """Reads a card, say, from its text."""
    by_text = {str(value): value for value in values}
    return lambda spelt: by_text[spelling.choose(str(spelt), by_text, what, way_out)]


def insist(condition: object, problem: str) -> None:
    if not condition:
        raise InputError(f"this position is impossible: {problem}.")


def texts(values: Iterable[object]) -> list[str]:
    return list(map(str, values))


def order_of_falling(given: validation.Keys, out: list[int], players: int) -> list[int]:
    """The `fallen` that was given, brought into line with the seats that are out."""
    listed = given.read(
        "fallen", lambda value: items(value, lambda seat: validation.whole(seat, 0, players - 1)), []
    )
    insist(len(out) < players - 1, "the game would be over, since only one seat can still win")
    return [seat for seat in dict.fromkeys([*listed, *out]) if seat in out]
