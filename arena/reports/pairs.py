"""The games among the bots of a leaderboard, and their crosstables."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from arena.standings.leaderboard import Leaderboard
from arena.stats.crosstable import Crosstable, crosstables
from arena.store.outcomes import Outcomes
from arena.store.reader import Store


def last_block(store: Store, board: Leaderboard) -> int | None:
    """Of the board's night. None if nothing has been played since."""
    following = store.night(board.night + 1)
    return following.start.block if following else None


def _among(board: Leaderboard, games: Outcomes) -> Outcomes:
    labels = {board.stored_as(row): board.label(row) for row in board.rows}
    ranked = [name for name in games.names if name in labels]
    return replace(games.only(ranked), names=[labels[name] for name in ranked])


def games_among(store: Store, board: Leaderboard) -> Outcomes:
    """Up to the board's night, under the names that it has for its bots."""
    return _among(board, store.outcomes(0, last_block(store, board)))


def parts_among(store: Store, board: Leaderboard) -> Iterator[Outcomes]:
    """The same, in flat memory."""
    return (_among(board, part) for part in store.parts(0, last_block(store, board)))


def crosstables_of(store: Store, board: Leaderboard, scopes: Iterable[str]) -> dict[str, Crosstable]:
    return crosstables(parts_among(store, board), scopes)
