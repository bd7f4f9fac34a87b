"""An example format plugin: a relay. The winner of each leg stays on, and the others go to the back of the queue.

Only the bots that play every game take part, so that all legs are comparable.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from arena import Column, Format, Keys, Plan, Results, Stage, hookimpl


def winners(results: Results) -> list[str]:
    """Return the winner of each leg. The previous winner has the first seat, so it stays on after a tie."""
    return [max(scores, key=scores.__getitem__) for scores in results.scores]


class Relay(Format):
    name = "relay"
    keys = ("legs",)
    deals = 20
    columns = (Column("legs_won", "legs", "legs won"),)

    def read_keys(self, given: Keys, plan: Plan) -> dict[str, Any]:
        return {"legs": given.whole("legs", 1, 1000, default=2 * len(plan.bots))}

    def next_stage(self, plan: Plan, results: Results) -> Stage | str | None:
        if results.rounds >= plan.keys["legs"]:
            return None
        queue = [bot for bot in results.bots if set(results.field[bot]) == set(plan.games)]
        if len(queue) < plan.players:
            return "too few bots play every game"
        for winner in winners(results):
            table, waiting = queue[: plan.players], queue[plan.players :]
            queue = [winner, *waiting, *(bot for bot in table if bot != winner)]
        return plan.next_round(results, [queue[: plan.players]])

    def planned_games(self, plan: Plan, results: Results) -> int:
        return int(plan.keys["legs"]) * len(plan.games) * plan.deals * plan.players

    def refused_changes(self, before: Plan, now: Plan, results: Results) -> Iterator[str]:
        if now.deals != before.deals:
            yield f"deals was {before.deals} and is now {now.deals}"
        if now.keys["legs"] < results.rounds:
            yield f"legs is {now.keys['legs']}, and {results.rounds} have begun"

    def standings(self, plan: Plan, results: Results) -> dict[str, dict[str, float]]:
        return {bot: {"legs_won": legs} for bot, legs in Counter(winners(results)).items()}

    def order(self, plan: Plan, results: Results) -> list[str]:
        legs = Counter(winners(results))
        return sorted(results.bots, key=lambda bot: -legs[bot])


@hookimpl
def arena_format() -> type[Format]:
    return Relay
