"""A view in JSON's types, for a bot that is a command."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from arena.engine.cards import NumberedCard
from arena.engine.interning import Interned
from arena.engine.view import View

EVERY_VIEW = ("game", "seat", "players", "options", "to_move", "ranks", "hand", "legal_moves")


def as_plain_data(view: View, first_event: int) -> dict[str, Any]:
    """With the history from `first_event` on."""
    data = {name: plain(getattr(view, name)) for name in (*EVERY_VIEW, *view.TABLE_FIELDS)}
    return {**data, "events": plain(view.events_since(first_event))}


def plain(value: Any) -> Any:
    if isinstance(value, Interned | NumberedCard | Enum):
        return str(value)
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return value
