"""Converts views and events to JSON values, for bots that run as commands and for exports."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from arena.engine.cards import NumberedCard
from arena.engine.moves import Move
from arena.engine.view import View

COMMON_FIELDS = ("game", "seat", "players", "options", "to_move", "ranks", "hand", "legal_moves")


def as_plain_data(view: View, first_event: int) -> dict[str, Any]:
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
