"""Replays a stored game to list every event, including the hidden draws and dice, for `export --events`."""

from collections.abc import Iterable, Iterator
from typing import Any

from arena.engine.json_view import to_json_value
from arena.engine.setup import Setup


def events(setup: Setup, key: bytes, codes: Iterable[int]) -> Iterator[dict[str, Any]]:
    """Yield every event of a game as JSON values, with nothing hidden.

    Each event has the extra key "decisions": the number of decisions that were made before the event.
    """
    state = setup.empty_state(key)
    state._start_full_log()
    state.start()
    state._play_forced_moves()
    history_size = 0
    for decisions, code in enumerate([*codes, None]):
        for event in state._full_log_since(history_size):
            yield {"decisions": decisions, **to_json_value(event)}
        history_size += len(state.view(0).events_since(history_size))
        if code is not None:
            state.play(setup.game.catalogue.move(code))
