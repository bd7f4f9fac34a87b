"""The schedule. A stage is a part that is planned at once, such as a round or a whole round-robin."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

FIRST_BLOCK_SIZE = 20


class Table(NamedTuple):
    """A game, and the bots that play it together. It is stored by position."""

    game: str
    bots: tuple[str, ...]

    def has_any(self, bots: Collection[str]) -> bool:
        return any(bot in bots for bot in self.bots)


class Block(NamedTuple):
    """Some deals of one table, in every rotation. A block is stored in one transaction."""

    table: int
    deals: range


@dataclass(frozen=True)
class Stage:
    round: int
    tables: tuple[Table, ...]
    deals: range
    block_size: int
    """The maximum number of deals in a block."""
    meetings: tuple[tuple[str, ...], ...] = ()
    """In a round of matches: who sits together. A bot that sits alone has a bye."""

    @property
    def games(self) -> int:
        return len(self.deals) * sum(len(table.bots) for table in self.tables)

    def games_without(self, bots: Collection[str]) -> int:
        return len(self.deals) * sum(len(table.bots) for table in self.tables if not table.has_any(bots))

    def blocks(self) -> Iterator[Block]:
        """Yield blocks that start small, so that results come soon, and then double, so that fewer processes start.

        A resumed run looks for the blocks that are not stored, so their sizes are part of the results format.
        """
        start = 0
        while start < len(self.deals):
            end = start + min(max(FIRST_BLOCK_SIZE, start), self.block_size)
            yield from (Block(table, self.deals[start:end]) for table in range(len(self.tables)))
            start = end

    def games_before(self, table: int, deal: int) -> int:
        """Return how many of the stage's games come before that deal. The tables take turns, deal by deal."""
        return ((deal - self.deals.start) * len(self.tables) + table) * len(self.tables[table].bots)


class StoredStage(NamedTuple):
    id: int
    first_game: int
    stage: Stage

    def first_game_of(self, block: Block) -> int:
        return self.first_game + self.stage.games_before(block.table, block.deals.start)
