"""A stage is a stretch of the schedule that is planned at once: a round, or all of a round-robin."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

FIRST_BLOCK = 20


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
    """The most deals in a block."""
    meetings: tuple[tuple[str, ...], ...] = ()
    """In a Swiss round: who sits together. A bot that sits alone has a bye."""

    @property
    def games(self) -> int:
        return len(self.deals) * sum(len(table.bots) for table in self.tables)

    def blocks(self) -> Iterator[Block]:
        """Small at first, so that results come soon, then doubling, so that starting processes costs little.

        A resume counts these off, so their sizes are part of the results format.
        """
        start = 0
        while start < len(self.deals):
            end = start + min(max(FIRST_BLOCK, start), self.block_size)
            yield from (Block(table, self.deals[start:end]) for table in range(len(self.tables)))
            start = end

    def place(self, table: int, deal: int) -> int:
        """How many of the stage's games come before that deal.

        The schedule takes one deal from each table in turn. TrueSkill settles early, so a long run of one
        pairing at the start would bend every rating after it.
        """
        return ((deal - self.deals.start) * len(self.tables) + table) * len(self.tables[table].bots)
