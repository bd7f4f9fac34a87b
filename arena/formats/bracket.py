"""A knockout's bracket, worked out anew from the seeds and the games that count."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from arena.formats.format import Plan, Results

MOST_EXTENSIONS = 10
NOBODY = ""

Slot = str | None
"""A bot; NOBODY, which gives a bye; or None while an earlier match is open."""


@dataclass(frozen=True)
class BracketMatch:
    round: int
    slots: tuple[Slot, Slot]
    is_for_third: bool = False
    winner: Slot = None
    loser: Slot = None
    remark: str = ""
    deals_had: int = 0
    deals_wanted: int = 0
    """How many more to schedule now."""

    @property
    def bots(self) -> tuple[str, ...]:
        return tuple(filter(None, self.slots))


def seed_order(size: int) -> list[int]:
    """From the top of the bracket down, so that the best seeds meet last."""
    order = [0]
    while len(order) < size:
        order = [seed for upper in order for seed in (upper, 2 * len(order) - 1 - upper)]
    return order


def extension(deals: int) -> int:
    """What a tied match plays next: a tenth as many deals again."""
    return -(-deals // 10)


class Bracket:
    def __init__(self, plan: Plan, results: Results) -> None:
        self._plan, self._results = plan, results
        self._seeds = {bot: seed for seed, bot in enumerate(results.entrants)}
        self._totals = results.totals
        self._scheduled: dict[tuple[int, frozenset[str]], tuple[int, int]] = {}
        """For each round and two bots: their deals, and their games."""
        for stage in results.stages:
            for table in stage.tables:
                _, games = self._scheduled.get(key := (stage.round, frozenset(table.bots)), (0, 0))
                self._scheduled[key] = stage.deals[-1], games + 2 * len(stage.deals)
        seeds = seed_order(len(self._seeds))
        self.columns: list[list[Slot]] = [[[*self._seeds, *[NOBODY] * len(seeds)][seed] for seed in seeds]]
        """Who holds each slot of each round, and then the winner."""
        self.matches = list(self._play_out())

    def _play_out(self) -> Iterator[BracketMatch]:
        earlier: list[BracketMatch] = []
        while len(slots := self.columns[-1]) > 1:
            number = len(self.columns)
            matches = [
                self._judge(BracketMatch(number, pair)) for pair in zip(slots[::2], slots[1::2], strict=True)
            ]
            yield from matches
            if len(earlier) == 2:
                yield self._judge(BracketMatch(number, (earlier[0].loser, earlier[1].loser), is_for_third=True))
            self.columns.append([match.winner for match in matches])
            earlier = matches

    def _judge(self, match: BracketMatch) -> BracketMatch:
        if None in match.slots:
            return replace(match, loser=NOBODY if NOBODY in match.slots else None)
        out = [bot for bot in match.bots if bot in self._results.disqualified]
        bots = sorted(set(match.bots) - set(out), key=self._seeds.__getitem__)
        if len(bots) < 2:
            remark = f"{' and '.join(out)} disqualified" if out else ""
            return replace(match, winner=[*bots, NOBODY][0], loser=NOBODY, remark=remark)
        return self._judge_games(match, *bots)

    def _judge_games(self, match: BracketMatch, higher: str, lower: str) -> BracketMatch:
        """`higher` is the better seed."""
        deals, games = self._scheduled.get((match.round, frozenset(match.bots)), (0, 0))
        match, usual = replace(match, deals_had=deals), self._plan.deals
        if not deals and not self._plan.tables([match.bots], self._results.field):
            if self._results.field[lower] and not self._results.field[higher]:
                return replace(match, winner=lower, loser=higher, remark=f"{higher} plays none of the games")
            return replace(match, winner=higher, loser=lower, remark="no game in common, so by seed")
        if not deals:
            return replace(match, deals_wanted=usual)
        totals = self._totals[match.round]
        if totals.meetings[higher, lower] < games:
            return match
        lead = totals.scores[higher, lower] - totals.scores[lower, higher]
        if not lead and deals < usual + MOST_EXTENSIONS * extension(usual):
            return replace(match, deals_wanted=extension(usual))
        winner, loser = (higher, lower) if lead >= 0 else (lower, higher)
        remark = "still tied, so by seed" if not lead else "after a tie" if deals > usual else ""
        return replace(match, winner=winner, loser=loser, remark=remark)
