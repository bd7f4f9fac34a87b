"""A whole league as `arena export` writes it."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from arena.engine import json_view
from arena.store import versions
from arena.store.export import EXPORTED, exported
from arena.store.reader import Store


def columns(store: Store, events: bool) -> tuple[str, ...]:
    return (*EXPORTED, *(("night", "versions") if store.night() else ()), *(("events",) if events else ()))


def lines(store: Store, events: bool = False, details: bool = False) -> Iterator[dict[str, Any]]:
    setups = {game: store.setup(game) for game in store.game_ids}  # This refuses other rules' moves.
    ids_before = [night.start.scheduled for night in store.nights()]

    def each() -> Iterator[dict[str, Any]]:
        for record in store.games():
            line = exported(record if details else record.as_seen_by(()))
            if ids_before:
                bots, numbers = map(list, zip(*map(versions.split, record.seats), strict=True))
                line |= {"seats": bots, "night": bisect_left(ids_before, record.id), "versions": numbers}
            if events:
                line["events"] = list(json_view.full_event_log(setups[record.game], record.seed, record.codes))
            yield line

    return each()
