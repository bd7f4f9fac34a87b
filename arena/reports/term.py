"""A league's nights, one after another."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.reports import night_table
from arena.standings.leaderboard import Row, is_settled
from arena.store.outcomes import OVERALL
from arena.store.reader import Store


class NightLine(NamedTuple):
    number: int
    began: str
    games: int
    entrants: int
    is_over: bool
    rows: list[Row]
    """The overall table after it."""

    @property
    def leader(self) -> str:
        return str(self.rows[0]["bot"]) if self.rows else ""

    @property
    def remark(self) -> str:
        return "unfinished" if not self.is_over else "settled" if is_settled(self.rows) else "not settled"


def term(store: Store) -> Iterator[NightLine]:
    for night in store.nights():
        board = night_table.table(store, night, OVERALL)
        state, games, _ = board.progress
        yield NightLine(
            night.number, night.began, games, len(night.playing), state == "finished", board.tables[OVERALL]
        )
