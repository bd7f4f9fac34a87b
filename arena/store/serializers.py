"""Converts games, stages, nights and bot reports to and from database rows. `schema.COLUMNS` names the columns.

Inside a column, a NamedTuple is stored as a JSON array. Renaming its fields therefore changes nothing on disk.
"""

import json
import zlib
from functools import lru_cache
from typing import Any

import msgspec

from arena.store.records import BotReport, Fault, GameRecord, Note
from arena.store.stages import Stage, StoredStage, Table
from arena.store.state import Night

DatabaseRow = tuple[Any, ...]

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_cached_json = lru_cache(maxsize=4096)(to_json)


def compress(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode())


def decompress(column: bytes) -> Any:
    return json.loads(zlib.decompress(column))


def game_to_row(game: GameRecord) -> DatabaseRow:
    return (
        game.id,
        game.game,
        game.round,
        game.deal,
        _cached_json(game.seats),
        _cached_json(game.ranks),
        game.ending,
        game.seed,
        game.moves,
        to_json(game.figures),
        to_json(game.faults) if game.faults else "[]",
        compress(game.notes) if game.notes else b"",
    )


def game_from_row(row: DatabaseRow) -> GameRecord:
    number, game, round_number, deal, seats, ranks, ending, seed, moves, figures, faults, notes = row
    return GameRecord(
        id=number,
        game=game,
        round=round_number,
        deal=deal,
        seats=tuple(json.loads(seats)),
        ranks=tuple(json.loads(ranks)),
        ending=ending,
        seed=seed,
        moves=moves,
        figures=json.loads(figures),
        faults=() if faults == "[]" else msgspec.convert(json.loads(faults), tuple[Fault, ...]),
        notes=tuple(Note(*note) for note in decompress(notes)) if notes else (),
    )


def stage_to_row(stored: StoredStage) -> DatabaseRow:
    stage = stored.stage
    sizes = (stage.games, stage.deals[0], stage.deals[-1], stage.block_size)
    return (stored.id, stage.round, stored.first_game, *sizes, to_json(stage.meetings), to_json(stage.tables))


def stage_from_row(row: DatabaseRow) -> StoredStage:
    number, round_number, first_game, _, first_deal, last_deal, block_size, meetings, tables = row
    stage = Stage(
        round=round_number,
        tables=msgspec.convert(json.loads(tables), tuple[Table, ...]),
        deals=range(first_deal, last_deal + 1),
        block_size=block_size,
        meetings=tuple(map(tuple, json.loads(meetings))),
    )
    return StoredStage(number, first_game, stage)


def night_to_row(night: Night) -> DatabaseRow:
    return (night.number, night.began, to_json(night.start), to_json(night.playing), to_json(night.disqualified))


def night_from_row(row: DatabaseRow) -> Night:
    number, began, *lists = row
    return msgspec.convert([number, began, *map(json.loads, lists)], Night)


def report_to_row(entrant: int, game: str, report: BotReport) -> DatabaseRow:
    return (entrant, game, *vars(report).values())


def report_from_row(row: DatabaseRow) -> BotReport:
    """A column that is NULL gives the field's default. Only the last columns can be NULL."""
    return BotReport(*(value for value in row[2:] if value is not None))
