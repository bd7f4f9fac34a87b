"""The knockout format: a seeded bracket, in which the loser of a match is eliminated."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena import validation
from arena.formats.bracket import NOBODY, Bracket, BracketMatch, Slot
from arena.formats.format import Format, Pairing, Plan, Results
from arena.store.stages import Stage

LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")


class Knockout(Format):
    name = "knockout"
    is_seeded = True
    description = (
        "It is a knockout: two bots play a match of many games, and the one with the higher score goes on. "
        "Places are decided by how far a bot gets."
    )

    def read_keys(self, given: validation.Keys, plan: Plan) -> dict[str, Any]:
        if plan.players != 2:
            given.refuse("players", 'a knockout needs two seats. Set players = 2, or format = "swiss".')
        return {}

    def next_stage(self, plan: Plan, results: Results) -> Stage | None:
        waiting = [match for match in Bracket(plan, results).matches if match.deals_wanted]
        if not waiting:
            return None
        first = waiting[0]
        position = (first.round, first.deals_scheduled)
        meetings = tuple(match.bots for match in waiting if (match.round, match.deals_scheduled) == position)
        deals = range(first.deals_scheduled + 1, first.deals_scheduled + first.deals_wanted + 1)
        return Stage(first.round, plan.tables(meetings, results.field), deals, plan.block_size, meetings)

    def planned_games(self, plan: Plan, results: Results) -> int:
        matches = Bracket(plan, results).matches
        undecided = [match for match in matches if match.winner is None and match.loser != NOBODY]
        to_come = sum(not match.deals_scheduled for match in undecided)
        return sum(stage.games for stage in results.stages) + to_come * plan.deals * 2 * len(plan.games)

    def places(self, plan: Plan, results: Results) -> dict[str, int]:
        """A bot that has not been eliminated gets the best place that it can still reach."""
        bracket = Bracket(plan, results)
        places = dict.fromkeys(results.bots, 1)
        for match in bracket.matches:
            if match.loser:
                places[match.loser] = 4 if match.is_for_third else len(bracket.columns[match.round]) + 1
        return places

    def pairings(self, plan: Plan, results: Results) -> Iterator[Pairing]:
        bracket = Bracket(plan, results)
        for match in bracket.matches:
            sides = [slot or "" for slot in match.slots if slot != NOBODY and slot not in results.disqualified]
            if sides:
                title, is_over = _title(match, len(bracket.columns) - 1), match.winner is not None
                yield Pairing(match.round, title, tuple(sides), is_over, match.winner or "", match.remark)

    def bracket(self, plan: Plan, results: Results) -> Sequence[Sequence[Slot]]:
        return Bracket(plan, results).columns

    def most_tables(self, plan: Plan) -> int:
        return len(plan.bots)


def _title(match: BracketMatch, rounds: int) -> str:
    if match.is_for_third:
        return "Third place"
    to_go = rounds - match.round
    return LAST_ROUNDS[to_go] if to_go < len(LAST_ROUNDS) else f"Round {match.round}"
