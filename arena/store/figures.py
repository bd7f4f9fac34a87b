"""Packs the figures of many games, such as their lengths, so that they load quickly as arrays.

A block's figures are packed as a line of JSON, `[type, numbers, labels]`, and then one row per game.
The `type` is the numpy type of the rows.
A row has each of the numbers, NaN where the game lacks it; then for each label, a bit for each seat that has it.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.store.outcomes import Array
from arena.store.records import GameRecord


@dataclass(frozen=True)
class Figures:
    """Each array has one item for each game, in the order of `Outcomes`."""

    numbers: dict[str, Array]
    labels: dict[str, Array]
    """For each label, such as a suit: a bitmask of the seats that had it."""


def _labels(game: GameRecord) -> Iterator[tuple[int, str]]:
    for figure in game.figures.values():
        is_by_seat = isinstance(figure, list) and len(figure) == len(game.seats)
        if is_by_seat and all(isinstance(label, str | None) for label in figure):
            yield from ((seat, label) for seat, label in enumerate(figure) if label)


def pack(games: Sequence[GameRecord]) -> bytes:
    numbers: dict[str, list[Any]] = defaultdict(lambda: [np.nan] * len(games))
    labels: dict[str, list[int]] = defaultdict(lambda: [0] * len(games))
    for index, game in enumerate(games):
        for name, figure in {"decisions": game.decisions, **game.figures}.items():
            if isinstance(figure, int | float):
                numbers[name][index] = figure
        for seat, label in _labels(game):
            labels[label][index] |= 1 << seat
    table = np.array([*numbers.values(), *(labels[label] for label in sorted(labels))], dtype=float).T
    kind = "<i2" if (np.abs(table) < 2**15).all() and (table == table.round()).all() else "<f8"
    heading = json.dumps([kind, list(numbers), sorted(labels)], separators=(",", ":"))
    return heading.encode() + b"\n" + bytes(table.astype(kind).tobytes())


def blank(size: int) -> bytes:
    """Return a packed block with no figures, as a placeholder."""
    return b'["<i2",["decisions"],[]]\n' + bytes(2 * size)


def unpack(blocks: Sequence[bytes], sizes: Sequence[int]) -> Figures:
    """Blocks with the same heading are converted together, which is much faster."""
    by_heading: dict[bytes, tuple[int, list[bytes]]] = {}
    groups = []
    for block in blocks:
        heading, _, rows = block.partition(b"\n")
        group, parts = by_heading.setdefault(heading, (len(by_heading), []))
        groups.append(group)
        parts.append(rows)
    group_of, count = np.repeat(np.array(groups, int), np.array(sizes, int)), sum(sizes)
    numbers: dict[str, Array] = defaultdict(lambda: np.full(count, np.nan))
    labels: dict[str, Array] = defaultdict(lambda: np.zeros(count, np.uint8))
    for heading, (group, parts) in by_heading.items():
        kind, number_names, label_names = json.loads(heading)
        targets = [*(numbers[name] for name in number_names), *(labels[name] for name in label_names)]
        places, table = np.flatnonzero(group_of == group), np.frombuffer(b"".join(parts), kind)
        for target, column in zip(targets, table.reshape(-1, len(targets)).T, strict=True):
            target[places] = column
    return Figures(dict(numbers), dict(labels))
