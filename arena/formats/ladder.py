"""The ladder and season formats: short rounds among the bots whose order is uncertain, until a budget is spent."""

from collections.abc import Iterator
from typing import Any

from arena import validation
from arena.formats.format import MAX_GAMES, Format, Plan, Results, Workload
from arena.formats.ladder_pairing import NO_WORKLOAD, choose_meetings, seat_idle_bots
from arena.stats.ratings import RatingModel
from arena.store.stages import Stage

SETTLED = "every rank is settled, or its bots are level"
OUT_OF_GAMES = "it reached max_games"
OUT_OF_SHARES = "the bots in doubt have had their time"
RESULTS_PER_GAME = 20


class Ladder(Format):
    name = "ladder"
    description = "It is a ladder: bots mostly play those near them in the table. Places are decided by rating."
    keys = ("hours", "max_games")
    deals = 10
    takes_newcomers = is_open_ended = True
    way_to_more_games = "Raise hours or max_games"

    def read_keys(self, given: validation.Keys, plan: Plan) -> dict[str, Any]:
        hours, max_games = given.positive("hours", 10_000), given.whole("max_games", plan.players, MAX_GAMES)
        if not (hours or max_games):
            given.refuse("hours", f"a {self.name} needs a budget. Add hours = 8, or max_games = 100000.")
        return {"hours": hours, "max_games": max_games}

    def next_stage(self, plan: Plan, results: Results) -> Stage | str:
        model = results.model
        deals = plan.deals * _repeats(plan, model)
        meetings = self._meetings(model, results, deals * plan.players * len(plan.games))
        tables = plan.tables(meetings, results.field)
        if max_games := plan.keys["max_games"]:
            deals_left = max(max_games - results.games_played, 0) // plan.players
            tables = tables[:deals_left]
            deals = min(deals, deals_left // max(len(tables), 1))
        if not tables:
            return OUT_OF_GAMES if meetings else SETTLED
        return Stage(results.rounds + 1, tables, range(1, deals + 1), plan.block_size)

    def plays_against_the_clock(self, plan: Plan) -> bool:
        return bool(self.hours(plan))

    def next_meetings(self, plan: Plan, results: Results, workload: Workload) -> list[tuple[str, ...]] | str:
        if results.games_played + plan.players > (plan.keys["max_games"] or MAX_GAMES):
            return OUT_OF_GAMES
        model = results.model
        repeats = _repeats(plan, model)
        games_per_table = repeats * plan.deals * plan.players * len(plan.games)
        if meetings := self._meetings(model, results, games_per_table, workload):
            return meetings * repeats
        return OUT_OF_SHARES if self._meetings(model, results, games_per_table) else SETTLED

    def _meetings(
        self, model: RatingModel, results: Results, games_per_table: int, workload: Workload = NO_WORKLOAD
    ) -> list[tuple[str, ...]]:
        return choose_meetings(model, results.entrants, results.field, games_per_table, workload)

    def planned_games(self, plan: Plan, results: Results) -> int | None:
        return plan.keys.get("max_games")

    def refused_changes(self, before: Plan, now: Plan, results: Results) -> Iterator[str]:
        return iter(())

    def hours(self, plan: Plan) -> float | None:
        return plan.keys.get("hours")


def _repeats(plan: Plan, model: RatingModel) -> int:
    """Return how often to repeat each table. Many distinct results slow down rating, so rate less often."""
    games_per_round = len(plan.bots) * plan.deals * len(plan.games)
    return 1 + len(model.results.keys) // max(RESULTS_PER_GAME * games_per_round, 10_000)


class Season(Ladder):
    """A ladder that runs over many nights, each with its own budget and new versions of bots."""

    name = "season"
    description = (
        "It is a season, which is played night after night, and authors can send new versions of their bots. "
        "Bots mostly play those near them in the table. Places are decided by rating, over all nights."
    )
    is_season = True
    way_to_more_games = ""  # The next night plays more.

    def _meetings(
        self, model: RatingModel, results: Results, games_per_table: int, workload: Workload = NO_WORKLOAD
    ) -> list[tuple[str, ...]]:
        """The baselines come first. An idle bot gets a table even if the ranking is settled."""
        if tests := results.baseline_meetings(games_per_table, workload):
            return tests
        in_doubt = super()._meetings(model, results, games_per_table, workload)
        return in_doubt or seat_idle_bots(model, results.entrants, results.field, workload)
