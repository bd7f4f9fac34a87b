"""A round-robin with only the tables at which a challenger sits."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from arena import spelling, validation
from arena.formats.format import Format, Plan, Results, changed
from arena.formats.round_robin import RoundRobin
from arena.hooks import hookimpl


class Gauntlet(RoundRobin):
    name = "gauntlet"
    keys = ("challengers",)

    def read_keys(self, given: validation.Keys, plan: Plan) -> dict[str, Any]:
        def entrants(value: object) -> list[str]:
            named = [
                spelling.choose(validation.text(spelt), plan.bots, "entrant") for spelt in validation.several(value)
            ]
            return list(dict.fromkeys(named))

        if (challengers := given.read("challengers", entrants)) is None:
            given.refuse(
                "challengers", 'a gauntlet needs some. Add challengers = ["NAME"], with the entrant to try.'
            )
        return {"challengers": challengers}

    def groups(self, plan: Plan, bots: list[str]) -> Iterator[tuple[str, ...]]:
        others = bots.copy()
        for challenger in sorted(set(plan.keys["challengers"]) & set(bots)):
            others.remove(challenger)
            yield from (tuple(sorted((challenger, *rest))) for rest in combinations(others, plan.players - 1))

    def refused_changes(self, before: Plan, now: Plan, results: Results) -> Iterator[str]:
        challengers = sorted(now.keys["challengers"])
        if (earlier := sorted(before.keys.get("challengers", challengers))) != challengers:
            yield changed("challengers", earlier, challengers)
        yield from super().refused_changes(before, now, results)

    def can_play(self, plan: Plan, bots: Sequence[str]) -> bool:
        return super().can_play(plan, bots) and not set(plan.keys["challengers"]).isdisjoint(bots)

    def most_tables(self, plan: Plan) -> int:
        return super().most_tables(plan) - math.comb(len(plan.bots) - len(plan.keys["challengers"]), plan.players)


@hookimpl
def arena_format() -> type[Format]:
    return Gauntlet
