"""The Swiss format: a few rounds, in each of which bots with similar points meet."""

import math
from collections.abc import Iterator
from typing import Any

from arena import validation
from arena.formats.format import Column, Format, Pairing, Plan, Results, describe_change
from arena.formats.swiss_pairing import pair
from arena.stats import tie_breaks
from arena.store.stages import Stage

MAX_ROUNDS = 500


class Swiss(Format):
    name = "swiss"
    keys = ("rounds",)
    is_seeded = True
    description = (
        "It is a Swiss league: in each round, bots with similar points play a match. "
        "Places are decided by the points from those matches, and ties by the opponents' points. "
        "A bot with no table has a bye, which counts as beating a table of bots with its own points."
    )
    columns = (
        Column("points", "pts", "points from its matches, up to 1 in each round"),
        Column("buchholz", "Bh", "the first tie-break (Buchholz): the sum of its opponents' points"),
        Column("sonneborn_berger", "SB", "the second (Sonneborn-Berger): that sum, weighted by its results"),
    )

    def read_keys(self, given: validation.Keys, plan: Plan) -> dict[str, Any]:
        rounds = given.whole("rounds", 1, MAX_ROUNDS, default=math.ceil(math.log2(len(plan.bots))))
        if rounds >= len(plan.bots):
            opponents = len(plan.bots) - 1
            given.refuse("rounds", f"got {rounds}, but each bot has only {opponents} opponents. Lower it.")
        return {"rounds": rounds}

    def next_stage(self, plan: Plan, results: Results) -> Stage | None:
        if results.rounds >= plan.keys["rounds"]:
            return None
        standings = tie_breaks.standings(results.bots, results.scores, plan.players)
        return plan.next_round(results, pair(standings, results.field, plan.players))

    def planned_games(self, plan: Plan, results: Results) -> int:
        seated = len(plan.bots) - len(plan.bots) % plan.players
        to_come: int = (plan.keys["rounds"] - results.rounds) * seated * len(plan.games) * plan.deals
        return sum(stage.games for stage in results.stages) + to_come

    def refused_changes(self, before: Plan, now: Plan, results: Results) -> Iterator[str]:
        if now.deals != before.deals:
            yield describe_change("deals", before.deals, now.deals)
        if now.keys["rounds"] < results.rounds:
            yield f"rounds is {now.keys['rounds']}, but {results.rounds} have begun"

    def standings(self, plan: Plan, results: Results) -> dict[str, dict[str, float]]:
        table = tie_breaks.standings(results.bots, results.scores, plan.players)
        return {
            bot: {column.name: getattr(standing, column.name) for column in self.columns}
            for bot, standing in table.items()
        }

    def order(self, plan: Plan, results: Results) -> list[str]:
        return list(tie_breaks.standings(results.bots, results.scores, plan.players))

    def pairings(self, plan: Plan, results: Results) -> Iterator[Pairing]:
        totals = results.totals
        for pairing in super().pairings(plan, results):
            scores = {bot: totals[pairing.round].by_bot[bot] for bot in pairing.bots}
            points = tuple(tie_breaks.points_earned(scores, bot) for bot in pairing.bots)
            yield pairing._replace(points=points) if pairing.is_over else pairing

    def most_tables(self, plan: Plan) -> int:
        return int(plan.keys["rounds"]) * (len(plan.bots) // plan.players)
