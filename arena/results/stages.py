"""A stage is a stretch of the schedule that is planned at once: a round, or all of a round-robin."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple


class Table(NamedTuple):
    game: str
    bots: tuple[str, ...]


class Block(NamedTuple):
    """Some deals of one table, in every rotation: what is stored in one transaction."""

    table: int
    deals: range


@dataclass(frozen=True)
class Stage:
    round: int
    tables: tuple[Table, ...]
    deals: range
    block_size: int
    meetings: tuple[tuple[str, ...], ...] = ()
    """In a Swiss round: who sits together. A bot that sits alone has a bye."""

    @property
    def games(self) -> int:
        return len(self.deals) * sum(len(table.bots) for table in self.tables)

    def blocks(self) -> Iterator[Block]:
        for start in range(0, len(self.deals), self.block_size):
            for table in range(len(self.tables)):
                yield Block(table, self.deals[start : start + self.block_size])

    def place(self, table: int, deal: int) -> int:
        """How many of the stage's games come before that deal.

        The schedule takes one deal from each table in turn. TrueSkill settles early, so a long run of one
        pairing at the start would bend every rating after it.
        """
        return ((deal - self.deals.start) * len(self.tables) + table) * len(self.tables[table].bots)
