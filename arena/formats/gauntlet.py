"""The gauntlet format: a round-robin with only the tables that include a challenger."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from arena import spelling, validation
from arena.formats.format import Format, Plan, Results, describe_change
from arena.formats.round_robin import RoundRobin
from arena.hooks import hookimpl


class Gauntlet(RoundRobin):
    name = "gauntlet"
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


@hookimpl
def arena_format() -> type[Format]:
    return Gauntlet
