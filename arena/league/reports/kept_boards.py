"""A leaderboard as the store keeps it: of a night that is over, or beside one entrant's games."""

from dataclasses import asdict, replace
from typing import Any

from arena.formats.format import Column
from arena.league.reports.board import Leaderboard, Misconduct, scopes
from arena.store.reader import Progress, Store


def packed(board: Leaderboard) -> dict[str, Any]:
    fields = {name: value for name, value in vars(board).items() if name != "folder"}
    return fields | {"misconduct": list(map(asdict, board.misconduct))}


def unpacked(store: Store, fields: dict[str, Any], game: str | None) -> Leaderboard:
    whole, wanted = Leaderboard(folder=store.folder, **fields), scopes(store, game)
    return replace(
        whole,
        progress=Progress(*fields["progress"]),
        tables={scope: whole.tables.get(scope, []) for scope in wanted},
        misconduct=[Misconduct(**found) for found in fields["misconduct"] if found["game"] in wanted],
        columns=[Column(*column) for column in fields["columns"]],
    )
