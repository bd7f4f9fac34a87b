"""Reading a league's SQLite file."""

from __future__ import annotations

import json
import re
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.games import get_game
from arena.games.game import Setup, setup_of
from arena.results import folders, schema
from arena.results.outcomes import Outcomes, from_blocks
from arena.results.ratings import Ratings, rate_all
from arena.results.records import BotReport, Fault
from arena.results.stages import Stage, Table

EXPORTED = (
    "id",
    "game",
    "round",
    "deal",
    "seats",
    "ranks",
    "ending",
    "decisions",
    "figures",
    "faults",
    "moves",
)


class Entrant(NamedTuple):
    name: str
    games: list[str]
    identity: dict[str, Any]


class Progress(NamedTuple):
    state: str
    """running, interrupted or finished"""
    played: int
    planned: int | None
    """None for a ladder whose budget is time."""


@dataclass(frozen=True)
class StoredGame:
    id: int
    game: str
    round: int
    deal: int
    seats: list[str]
    ranks: list[int]
    ending: str
    seed: bytes
    codes: tuple[int, ...]
    figures: dict[str, Any]
    faults: list[Fault]

    def exported(self) -> dict[str, Any]:
        head = {name: getattr(self, name) for name in EXPORTED[: EXPORTED.index("decisions")]}
        faults = [{"seat": fault.seat, "kind": fault.kind, "detail": fault.detail} for fault in self.faults]
        moves = list(map(get_game(self.game).catalogue.texts.__getitem__, self.codes))
        return {**head, "decisions": len(moves), "figures": self.figures, "faults": faults, "moves": moves}


class Store:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self._sql = connection
        self.folder = folder
        self.name = folder.name

    def fact(self, name: str, default: Any = None) -> Any:
        row = self._sql.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    @property
    def terms(self) -> dict[str, Any]:
        """What the games were played under: format, players, seed, limits, and each game's rules."""
        terms: dict[str, Any] = self.fact("terms")
        return terms

    @property
    def game_ids(self) -> list[str]:
        return list(self.terms["games"])

    def setup(self, game: str) -> Setup:
        rules = self.terms["games"][game]
        if rules["rules_version"] != (current := get_game(game).rules_version):
            raise InputError(
                f"{self.name} was played under version {rules['rules_version']} of the rules of {game}, and "
                f"this arena has version {current}. Replay it with arena {self.fact('arena')}."
            )
        return setup_of(game, self.terms["players"], rules["options"])

    def verify(self) -> None:
        """Reads the whole file, so it is for a run and not for a glance."""
        if (found := self._sql.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(found.splitlines()[-1])

    def entrants(self) -> list[Entrant]:
        rows = self._sql.execute("SELECT name, games, identity FROM entrants ORDER BY id")
        return [Entrant(name, json.loads(games), json.loads(identity)) for name, games, identity in rows]

    def played(self) -> int:
        return int(self.fact("played", 0))

    def progress(self) -> Progress:
        state = "running" if folders.is_running(self.folder) else "interrupted"
        return Progress("finished" if self.fact("finished") else state, self.played(), self.fact("planned"))

    def stages(self, only_last: bool = False) -> list[Stage]:
        rows = self._sql.execute(
            "SELECT round, tables, first_deal, last_deal, block_size, meetings FROM stages "
            "WHERE NOT ? OR id = (SELECT max(id) FROM stages) ORDER BY id",
            (only_last,),
        )
        return [
            Stage(
                number,
                tuple(Table(game, tuple(bots)) for game, bots in json.loads(tables)),
                range(first, last + 1),
                block_size,
                tuple(map(tuple, json.loads(meetings))),
            )
            for number, tables, first, last, block_size, meetings in rows
        ]

    def outcomes(self, after_block: int = 0) -> Outcomes:
        rows = self._sql.execute(
            "SELECT round, game, first_game, stride, games, outcomes FROM blocks WHERE id > ? ORDER BY id",
            (after_block,),
        ).fetchall()
        names = [entrant.name for entrant in self.entrants()]
        return from_blocks(names, self.game_ids, self.terms["players"], rows)

    def ratings(self) -> Ratings:
        """The stored ratings, carried on through the games that came after them."""
        saved = self.fact("ratings", {"block": 0, "ratings": {}})
        return rate_all(saved["ratings"], self.outcomes(saved["block"]))

    def reports(self, bot: str) -> dict[str, BotReport]:
        rows = self._sql.execute(
            "SELECT game, decisions, seconds, slowest, start_seconds, peak_mb, log FROM reports "
            "JOIN entrants ON entrants.id = entrant WHERE name = ? ORDER BY game",
            (bot,),
        )
        return {game: BotReport(*report) for game, *report in rows}

    def games(self) -> Iterator[StoredGame]:
        return map(_stored_game, self._sql.execute("SELECT * FROM games ORDER BY id"))

    def game(self, number: int) -> StoredGame:
        row = self._sql.execute("SELECT * FROM games WHERE id = ?", (max(0, min(number, 2**62)),)).fetchone()
        if row is None:
            raise InputError(f"{self.name} has no game {number}. `arena replay {self.name}` lists its games.")
        return _stored_game(row)


def _stored_game(row: tuple[Any, ...]) -> StoredGame:
    number, game, round_number, deal, seats, ranks, ending, seed, moves, figures, faults = row
    return StoredGame(
        *(number, game, round_number, deal, json.loads(seats), json.loads(ranks), ending, seed),
        struct.unpack(f"<{len(moves) // 2}H", moves),
        json.loads(figures),
        [Fault(*fault) for fault in json.loads(faults)],
    )


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """One consistent snapshot, which a running league does not wait for."""
    path = folder / folders.DATABASE
    try:
        with closing(schema.connect(path)) as connection:
            connection.execute("BEGIN")
            store = Store(connection, folder)
            if not store.terms:
                raise schema.damaged(path, "it describes no league")
            yield store
    except (sqlite3.DatabaseError, json.JSONDecodeError, struct.error) as error:
        if re.search("CANTOPEN|READONLY|BUSY|IOERR|FULL", getattr(error, "sqlite_errorname", "")):
            raise InputError(
                f"{path} cannot be opened: {error}. Check its folder's permissions and space."
            ) from None
        raise schema.damaged(path, error) from None
