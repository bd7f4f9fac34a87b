"""Converts a replay to the compressed JSON that static/replay-data.js reads.

A step holds only the rows that have changed. A value that may depend on the viewpoint takes one of three forms:

- [value], if everyone sees the same.
- [seat, the value for that seat and for "every hand", the value for the other seats].
- [null, the value for "every hand", and then the value for each seat].
"""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from arena.engine.board import Row, Tile
from arena.engine.narration import Scene
from arena.reports.replay import Frame, Replay, Viewpoint
from arena.safe_text import clean

MAX_CARDS_IN_A_LINE = 7
USUAL_SHARE = 0.9


def encode_replay(replay: Replay) -> str:
    """Return the replay as JSON, compressed with zlib and written in base 64."""
    text = json.dumps(
        _Deduplicator().pack(_ReplayData(replay).as_tuple()), separators=(",", ":"), ensure_ascii=False
    )
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


class _Deduplicator:
    """Replaces each text or tuple that has occurred before by a negative number: -1 for the first, and so on."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def pack(self, value: Any) -> Any:
        if not isinstance(value, str | tuple):
            return value
        if value in self._numbers:
            return self._numbers[value]
        packed = clean(value) if isinstance(value, str) else list(map(self.pack, value))
        self._numbers[value] = -1 - len(self._numbers)
        return packed


Slot = tuple[str, int]
"""The place of a row in front of a seat: its label, and how many earlier rows have that label."""


def _by_slot(rows: Sequence[Row]) -> dict[Slot, Row]:
    found: dict[Slot, Row] = {}
    for row in rows:
        label = str(row.plain_label or row.label)
        found[label, sum(other == label for other, _ in found)] = row
    return found


class _ReplayData:
    def __init__(self, replay: Replay) -> None:
        self._replay, self._seats = replay, range(len(replay.record.seats))
        self._viewpoints: list[Viewpoint] = [None, *self._seats]
        self._slots: list[Slot] = []
        self._rows_in_slots: dict[Slot, list[Row]] = defaultdict(list)
        for frame in replay.frames:
            for seat in self._seats:
                for viewpoint in (seat, (seat + 1) % len(self._seats)):
                    self._add_slots(frame.rows(seat, viewpoint))

    def _add_slots(self, rows: Sequence[Row]) -> None:
        place = 0
        for slot, row in _by_slot(rows).items():
            if slot not in self._rows_in_slots:
                self._slots.insert(place, slot)
            self._rows_in_slots[slot].append(row)
            place = self._slots.index(slot) + 1

    def as_tuple(self) -> tuple[Any, ...]:
        """The steps are stored in columns, because similar values that are near each other compress better."""
        replay, frames = self._replay, self._replay.frames
        percentages = [[round(100 * chance) for chance in by_seat] for by_seat in replay.chances]
        return (
            tuple(replay.ending),
            tuple(replay.record.ranks),
            tuple(
                (number, point.cause, self._by_viewpoint(list(map(point.text, self._viewpoints))))
                for number, point in replay.turning_points.items()
            ),
            tuple(map(self._layout, self._slots)),
            tuple(zip(*percentages, strict=True)),
            tuple(map(self._status, frames)),
            tuple(
                self._by_viewpoint([str(frame.board(each).caption) for each in self._viewpoints])
                for frame in frames
            ),
            tuple(map(self._sentences, frames)),
            tuple(map(self._scene, frames)),
            tuple(self._changed_rows()),
        )

    def _layout(self, slot: Slot) -> tuple[Any, ...]:
        """Return the room to reserve for a row. A short row gets its usual room, and squeezes any extra cards."""
        rows = self._rows_in_slots[slot]
        sizes = sorted(len(row.cards) for row in rows)
        size = max(sizes[int(USUAL_SHARE * len(sizes))], min(sizes[-1], 1))
        is_pile = any(row.pile for row in rows)
        if is_pile or size > MAX_CARDS_IN_A_LINE:
            size = sizes[-1]
        longest_text = max((str(row.text) for row in rows), key=len)
        return slot[0], str(rows[0].badge_label), int(is_pile), size, longest_text

    def _by_viewpoint(self, values: Sequence[Any]) -> tuple[Any, ...]:
        full, by_seat = values[0], values[1:]
        others = [value for value in by_seat if value != full]
        if not others:
            return (full,)
        if len(others) == len(by_seat) - 1 and len(set(others)) == 1:
            return by_seat.index(full), full, others[0]
        return None, *values

    def _status(self, frame: Frame) -> tuple[Any, ...]:
        return frame.to_move, int(frame.is_forced), tuple(frame.boards[0].out), tuple(sorted(frame.forfeits))

    def _sentences(self, frame: Frame) -> tuple[Any, ...]:
        versions = (frame.narrations[viewpoint].sentences for viewpoint in self._viewpoints)
        return tuple(map(self._by_viewpoint, zip(*versions, strict=True)))

    def _scene(self, frame: Frame) -> tuple[Any, ...]:
        return self._by_viewpoint([_scene(frame.narrations[viewpoint].scene) for viewpoint in self._viewpoints])

    def _changed_rows(self) -> Iterator[tuple[Any, ...]]:
        shown: dict[tuple[int, int], tuple[Any, ...]] = defaultdict(lambda: (None,))
        for frame in self._replay.frames:
            changes = []
            for seat in self._seats:
                versions = [_by_slot(frame.rows(seat, viewpoint)) for viewpoint in self._viewpoints]
                for number, slot in enumerate(self._slots):
                    row = self._by_viewpoint([_row(rows.get(slot)) for rows in versions])
                    if row != shown[seat, number]:
                        shown[seat, number] = row
                        changes += [seat * len(self._slots) + number, row]
            yield tuple(changes)


def _scene(scene: Scene | None) -> tuple[Any, ...] | None:
    if not scene:
        return None
    sides = (
        (
            side.seat,
            side.die,
            side.note,
            side.places,
            *((_tile(tile), mark, int(lost)) for tile, mark, lost in side.cards),
        )
        for side in scene.sides
    )
    return scene.title, scene.outcome, scene.shout, *sides


def _row(row: Row | None) -> tuple[Any, ...] | None:
    return (str(row.text), row.pile, *map(_tile, row.cards)) if row else None


def _tile(tile: Tile) -> tuple[Any, ...] | None:
    if tile.hidden:
        return None
    card = (tile.name or tile.face, tile.rank or tile.face, tile.suit if tile.rank else "", tile.colour)
    return tuple(map(str, card)), str(tile.badge), str(tile.badge_colour), int(tile.faded)
