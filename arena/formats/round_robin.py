"""The round-robin and gauntlet schedulers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from arena.store.stages import Stage, Table

Field = Mapping[str, Sequence[str]]
"""Each bot, and the games of the league that it plays."""


def tables(field: Field, games: Sequence[str], players: int, challengers: Sequence[str] = ()) -> Iterator[Table]:
    """Every table, or every one with a challenger. The order in which bots are listed makes no difference."""
    for game in games:
        bots = sorted(bot for bot in field if game in field[bot])
        if not challengers:
            yield from (Table(game, chosen) for chosen in combinations(bots, players))
        for challenger in sorted(set(challengers) & set(bots)):
            bots.remove(challenger)
            yield from (Table(game, tuple(sorted((challenger, *rest)))) for rest in combinations(bots, players - 1))


def missing(wanted: Iterator[Table], deals: int, block_size: int, earlier: Sequence[Stage]) -> list[Stage]:
    """The stages that bring every table up to `deals`."""
    had = {table: stage.deals[-1] for stage in earlier for table in stage.tables}
    behind = defaultdict(list)
    for table in wanted:
        behind[had.get(table, 0)].append(table)
    return [
        Stage(1, tuple(behind[done]), range(done + 1, deals + 1), block_size)
        for done in sorted(behind)
        if done < deals
    ]


def shared_tables(meetings: Sequence[Sequence[str]], field: Field, games: Sequence[str]) -> tuple[Table, ...]:
    """For each meeting, a table of every game that all its bots play."""
    return tuple(
        Table(game, tuple(sorted(bots)))
        for bots in meetings
        for game in games
        if len(bots) > 1 and all(game in field[bot] for bot in bots)
    )
