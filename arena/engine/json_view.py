"""Converts views and events to JSON values, for bots that run as commands and for exports."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from arena.engine.cards import NumberedCard
from arena.engine.moves import Move
from arena.engine.setup import Setup
from arena.engine.view import View

COMMON_FIELDS = ("game", "seat", "players", "options", "to_move", "ranks", "hand", "legal_moves")


def view_to_json(view: View, first_event: int) -> dict[str, Any]:
    """Return the view as JSON values, with the events from index `first_event` onwards."""
    data = {name: to_json_value(getattr(view, name)) for name in (*COMMON_FIELDS, *view.TABLE_FIELDS)}
    return {**data, "events": to_json_value(view.events_since(first_event))}


def to_json_value(value: Any) -> Any:
    if isinstance(value, Move | NumberedCard | Enum):
        return str(value)
    if isinstance(value, tuple | list):
        return [to_json_value(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(to_json_value, value), key=repr)
    if isinstance(value, Mapping):
        return {str(key): to_json_value(item) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: to_json_value(getattr(value, field.name)) for field in fields(value)}
    return value


def full_event_log(setup: Setup, key: bytes, codes: Iterable[int]) -> Iterator[dict[str, Any]]:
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
