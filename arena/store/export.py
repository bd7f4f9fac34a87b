"""The fields that `arena export` writes for a game of any league."""

from typing import Any

from arena.plugins.games import get_game
from arena.store.records import GameRecord

EXPORTED = ("id", "game", "round", "deal", "seats", "ranks", "ending", "decisions", "figures", "faults", "moves")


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
