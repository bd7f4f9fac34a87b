"""A game as `arena export` writes it."""

from typing import Any

from arena.engine import witness
from arena.engine.setup import Setup
from arena.plugins.games import get_game
from arena.store.records import GameRecord

EXPORTED = ("id", "game", "round", "deal", "seats", "ranks", "ending", "decisions", "figures", "faults", "moves")


def with_events(record: GameRecord, setup: Setup) -> dict[str, Any]:
    return exported(record) | {"events": list(witness.events(setup, record.seed, record.codes))}


def exported(record: GameRecord) -> dict[str, Any]:
    texts = get_game(record.game).catalogue.texts
    return {
        "id": record.id,
        "game": record.game,
        "round": record.round,
        "deal": record.deal,
        "seats": list(record.seats),
        "ranks": list(record.ranks),
        "ending": record.ending,
        "decisions": record.decisions,
        "figures": record.figures,
        "faults": [{"seat": fault.seat, "kind": fault.kind, "detail": fault.detail} for fault in record.faults],
        "moves": list(map(texts.__getitem__, record.codes)),
    }
