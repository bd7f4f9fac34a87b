"""A whole game with nothing hidden: every event, draw and die."""

from collections.abc import Iterable, Iterator
from typing import Any

from arena.engine.json_view import plain
from arena.engine.setup import Setup


def events(setup: Setup, key: bytes, codes: Iterable[int]) -> Iterator[dict[str, Any]]:
    """Each has `decisions`: how many had been made before it."""
    state = setup.empty_state(key)
    state._admit_a_witness()
    state.start()
    state._settle()
    told = 0
    for decisions, code in enumerate([*codes, None]):
        yield from ({"decisions": decisions, **plain(event)} for event in state._witnessed(told))
        told += len(state.view(0).events_since(told))
        if code is not None:
            state.play(setup.game.catalogue.move(code))
