"""Short rounds among the bots whose order is in doubt, until a budget is spent."""

from collections.abc import Iterator
from typing import Any

from arena import typed
from arena.formats.format import MOST_GAMES, Format, Plan, Results
from arena.formats.ladder_choice import choose
from arena.hooks import hookimpl
from arena.store.stages import Stage

SETTLED = "every rank is settled, or its bots are level"
OUT_OF_GAMES = "its budget of games is spent"


class Ladder(Format):
    name = "ladder"
    keys = ("hours", "max_games")
    deals = 10
    takes_newcomers = is_open_ended = True
    way_to_more_games = "Raise hours or max_games"

    def read_keys(self, given: typed.Keys, plan: Plan) -> dict[str, Any]:
        hours, max_games = given.positive("hours", 10_000), given.whole("max_games", plan.players, MOST_GAMES)
        if not (hours or max_games):
            given.refuse("hours", "a ladder needs a budget. Add hours = 8, or max_games = 100000.")
        return {"hours": hours, "max_games": max_games}

    def next_stage(self, plan: Plan, results: Results) -> Stage | str:
        games_a_table = plan.deals * plan.players * len(plan.games)
        scores, games = results.pair_totals
        meetings = choose(scores, games, results.ratings, results.bots, results.field, plan.players, games_a_table)
        tables, deals = plan.tables(meetings, results.field), plan.deals
        if max_games := plan.keys["max_games"]:
            deals_left = max(max_games - results.games_played, 0) // plan.players
            tables = tables[:deals_left]
            deals = min(deals, deals_left // max(len(tables), 1))
        if not tables:
            return OUT_OF_GAMES if meetings else SETTLED
        return Stage(results.rounds + 1, tables, range(1, deals + 1), plan.block_size)

    def planned_games(self, plan: Plan, results: Results) -> int | None:
        return plan.keys.get("max_games")

    def refused_changes(self, before: Plan, now: Plan, results: Results) -> Iterator[str]:
        return iter(())

    def hours(self, plan: Plan) -> float | None:
        return plan.keys.get("hours")


@hookimpl
def arena_format() -> type[Format]:
    return Ladder
