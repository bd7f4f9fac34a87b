"""The round-robin format, in which every bot meets every other bot, and the gauntlet, which is part of one."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

from arena import spelling, validation
from arena.formats.format import Format, Plan, Results, describe_change
from arena.store.stages import Stage, Table


class RoundRobin(Format):
    name = "round-robin"
    takes_newcomers = True
    way_to_more_games = "Raise deals"
    description = "It is a round-robin: every bot plays every other bot. Places are decided by rating."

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


class Gauntlet(RoundRobin):
    """A round-robin with only the tables that include a challenger."""

    name = "gauntlet"
    description = "It is a gauntlet: a few challengers play every other bot. Places are decided by rating."
    keys = ("challengers",)

    def read_keys(self, given: validation.Keys, plan: Plan) -> dict[str, Any]:
        def entrants(value: object) -> list[str]:
            names = map(validation.text, validation.as_list(value))
            named = [spelling.require_match(name, plan.bots, "entrant") for name in names]
            return list(dict.fromkeys(named))

        if (challengers := given.read("challengers", entrants)) is None:
            given.refuse("challengers", 'a gauntlet needs at least one challenger. Add challengers = ["NAME"].')
        return {"challengers": challengers}

    def groups(self, plan: Plan, bots: list[str]) -> Iterator[tuple[str, ...]]:
        others = bots.copy()
        for challenger in sorted(set(plan.keys["challengers"]) & set(bots)):
            others.remove(challenger)
            yield from (tuple(sorted((challenger, *rest))) for rest in combinations(others, plan.players - 1))

    def refused_changes(self, before: Plan, now: Plan, results: Results) -> Iterator[str]:
        challengers = sorted(now.keys["challengers"])
        if (earlier := sorted(before.keys.get("challengers", challengers))) != challengers:
            yield describe_change("challengers", earlier, challengers)
        yield from super().refused_changes(before, now, results)

    def can_play(self, plan: Plan, bots: Sequence[str]) -> bool:
        return super().can_play(plan, bots) and not set(plan.keys["challengers"]).isdisjoint(bots)

    def most_tables(self, plan: Plan) -> int:
        return super().most_tables(plan) - math.comb(len(plan.bots) - len(plan.keys["challengers"]), plan.players)
