"""Chooses the tables of one Swiss round from the standings."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from random import Random

from arena.formats.format import Field
from arena.stats.tie_breaks import SwissStanding

# Each cost outweighs any sum of those below it.
NO_SHARED_GAME, REMATCH, POINTS_APART = 10**24, 10**19, 10**6
RANDOM_RESTARTS = 60


def pair(standings: Mapping[str, SwissStanding], field: Field, players: int) -> list[tuple[str, ...]]:
    """Return the round's meetings. `standings` has the best bot first. A group of one has a bye."""
    from_the_bottom = list(reversed(list(standings)))
    from_the_bottom.sort(key=lambda bot: standings[bot].byes)
    byes = from_the_bottom[: len(standings) % players]
    bots = [bot for bot in standings if bot not in byes]
    met = [Counter(other for other, _ in standings[bot].results) for bot in bots]
    count, is_first_round = (
        len(bots) // players,
        not any(standing.results or standing.byes for standing in standings.values()),
    )
    costs = [[0] * len(bots) for _ in bots]
    for one, other in combinations(range(len(bots)), 2):
        sixths = round(6 * (standings[bots[one]].points - standings[bots[other]].points))
        cost = REMATCH * met[one][bots[other]] ** 2 + POINTS_APART * sixths**2
        if set(field[bots[one]]).isdisjoint(field[bots[other]]):
            cost += NO_SHARED_GAME
        cost += (other - one) % count > 0 if is_first_round else other - one
        costs[one][other] = costs[other][one] = cost
    # In round 1, a table has one seed from each half, third or quarter of the field. Later it has neighbours.
    spread = [list(range(table, len(bots), count)) for table in range(count)]
    neighbours = [list(range(table * players, (table + 1) * players)) for table in range(count)]
    tables = _match(costs) if players == 2 else _group(costs, spread if is_first_round else neighbours)
    return [tuple(bots[index] for index in table) for table in sorted(map(sorted, tables))] + [(b,) for b in byes]


def _match(costs: list[list[int]]) -> list[list[int]]:
    import rustworkx  # Imported here, because merely reading a Swiss league imports this module.

    graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(costs)))
    ceiling = max(map(max, costs)) + 1
    graph.add_edges_from([(a, b, ceiling - costs[a][b]) for a, b in combinations(range(len(costs)), 2)])
    return [list(ends) for ends in rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)]


def _group(costs: list[list[int]], best: list[list[int]]) -> list[list[int]]:
    """Form tables of 3 or 4 by local search with random swaps, because no fast exact method exists."""

    def cost(table: list[int]) -> int:
        return sum(costs[one][other] for one, other in combinations(table, 2))

    _improve(best, costs, set(range(len(best))))
    rng = Random(0)
    for _ in range(RANDOM_RESTARTS if len(best) > 1 else 0):
        repeating = [index for index, table in enumerate(best) if cost(table) >= REMATCH]
        if not repeating:
            break
        tables, changed = [table.copy() for table in best], set()
        for _ in range(3):
            one, other = repeating[int(rng.random() * len(repeating))], int(rng.random() * len(tables))
            seat = int(rng.random() * len(tables[one]))
            tables[one][seat], tables[other][0] = tables[other][0], tables[one][seat]
            changed |= {one, other}
        _improve(tables, costs, changed)
        best = min(best, tables, key=lambda candidate: sum(map(cost, candidate)))
    return best


def _improve(tables: list[list[int]], costs: list[list[int]], unchecked: set[int]) -> None:
    while unchecked:
        unchecked.remove(here := min(unchecked))
        for there in range(len(tables)):
            if there != here and _swap_if_better(tables[here], tables[there], costs):
                unchecked |= {here, there}


def _swap_if_better(here: list[int], there: list[int], costs: list[list[int]]) -> bool:
    def gain_of_moving(bot: int, home: list[int], away: list[int]) -> int:
        return sum(map(costs[bot].__getitem__, home)) - sum(map(costs[bot].__getitem__, away))

    returning = [gain_of_moving(bot, there, here) for bot in there]
    for seat, bot in enumerate(here):
        leaving = gain_of_moving(bot, here, there)
        for other_seat, other in enumerate(there):
            if leaving + returning[other_seat] + 2 * costs[bot][other] > 0:
                here[seat], there[other_seat] = other, bot
                return True
    return False
