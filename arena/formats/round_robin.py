"""The round-robin format: every bot meets every other bot."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from arena.formats.format import Format, Plan, Results, describe_change
from arena.hooks import hookimpl
from arena.store.stages import Stage, Table


class RoundRobin(Format):
    name = "round-robin"
    takes_newcomers = True
    way_to_more_games = "Raise deals"

    def groups(self, plan: Plan, bots: list[str]) -> Iterable[tuple[str, ...]]:
        """Return the groups that share a table, given the sorted bots that play one game."""
        return combinations(bots, plan.players)

    def next_stage(self, plan: Plan, results: Results) -> Stage | None:
        return next(iter(self._missing_stages(plan, results, results.stages)), None)

    def planned_games(self, plan: Plan, results: Results) -> int:
        earlier = results.stages
        return sum(stage.games for stage in [*earlier, *self._missing_stages(plan, results, earlier)])

    def refused_changes(self, before: Plan, now: Plan, results: Results) -> Iterator[str]:
        if now.deals < before.deals:
            yield describe_change("deals", before.deals, now.deals)

    def most_tables(self, plan: Plan) -> int:
        return math.comb(len(plan.bots), plan.players)

    def _missing_stages(self, plan: Plan, results: Results, earlier: Sequence[Stage]) -> list[Stage]:
        """Return the stages that bring every table up to `deals`. Bots may be listed in any order."""
        deals_scheduled = {table: stage.deals[-1] for stage in earlier for table in stage.tables}
        by_deals_scheduled = defaultdict(list)
        for game in plan.games:
            for group in self.groups(plan, sorted(bot for bot, games in results.field.items() if game in games)):
                table = Table(game, group)
                by_deals_scheduled[deals_scheduled.get(table, 0)].append(table)
        return [
            Stage(1, tuple(tables), range(scheduled + 1, plan.deals + 1), plan.block_size)
            for scheduled, tables in sorted(by_deals_scheduled.items())
            if scheduled < plan.deals
        ]


@hookimpl
def arena_format() -> type[Format]:
    return RoundRobin
