"""Rebuilds a knockout's bracket from the seeds and the games that count."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from arena.formats.format import Plan, Results

MAX_EXTENSIONS = 10
NOBODY = ""

Slot = str | None
"""A bot's name, NOBODY for a bye, or None while an earlier match is undecided."""


@dataclass(frozen=True)
class BracketMatch:
    round: int
    slots: tuple[Slot, Slot]
    is_for_third: bool = False
    winner: Slot = None
    loser: Slot = None
    remark: str = ""
    deals_scheduled: int = 0
    deals_wanted: int = 0

    @property
    def bots(self) -> tuple[str, ...]:
        return tuple(filter(None, self.slots))


def seed_order(size: int) -> list[int]:
    """Return the seeds from the top of the bracket down, arranged so that the best seeds meet last."""
    order = [0]
    while len(order) < size:
        order = [seed for upper in order for seed in (upper, 2 * len(order) - 1 - upper)]
    return order


def extra_deals(deals: int) -> int:
    """Return how many extra deals a tied match plays: a tenth of the usual number, rounded up."""
    return -(-deals // 10)


class Bracket:
    def __init__(self, plan: Plan, results: Results) -> None:
        self._plan, self._results = plan, results
        self._seeds = {bot: seed for seed, bot in enumerate(results.entrants)}
        self._totals = results.totals
        self._scheduled: dict[tuple[int, frozenset[str]], tuple[int, int]] = {}
        """The number of deals and of games scheduled, for each round and pair of bots."""
        for stage in results.stages:
            for table in stage.tables:
                _, games = self._scheduled.get(key := (stage.round, frozenset(table.bots)), (0, 0))
                self._scheduled[key] = stage.deals[-1], games + 2 * len(stage.deals)
        bots = list(self._seeds)
        first_round: list[Slot] = [bots[seed] if seed < len(bots) else NOBODY for seed in seed_order(len(bots))]
        self.columns = [first_round]
        """The slots of each round, followed by a column for the winner."""
        self.matches = list(self._build_matches())

    def _build_matches(self) -> Iterator[BracketMatch]:
        earlier: list[BracketMatch] = []
        while len(slots := self.columns[-1]) > 1:
            number = len(self.columns)
            pairs = zip(slots[::2], slots[1::2], strict=True)
            matches = [self._resolve(BracketMatch(number, pair)) for pair in pairs]
            yield from matches
            if len(earlier) == 2:
                yield self._resolve(BracketMatch(number, (earlier[0].loser, earlier[1].loser), is_for_third=True))
            self.columns.append([match.winner for match in matches])
            earlier = matches

    def _resolve(self, match: BracketMatch) -> BracketMatch:
        if None in match.slots:
            return replace(match, loser=NOBODY if NOBODY in match.slots else None)
        out = [bot for bot in match.bots if bot in self._results.disqualified]
        bots = sorted(set(match.bots) - set(out), key=self._seeds.__getitem__)
        if len(bots) < 2:
            remark = f"{' and '.join(out)} disqualified" if out else ""
            return replace(match, winner=[*bots, NOBODY][0], loser=NOBODY, remark=remark)
        return self._resolve_by_score(match, *bots)

    def _resolve_by_score(self, match: BracketMatch, higher: str, lower: str) -> BracketMatch:
        """`higher` is the better seed."""
        deals, games = self._scheduled.get((match.round, frozenset(match.bots)), (0, 0))
        match, usual = replace(match, deals_scheduled=deals), self._plan.deals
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
        if not lead and deals < usual + MAX_EXTENSIONS * extra_deals(usual):
            return replace(match, deals_wanted=extra_deals(usual))
        winner, loser = (higher, lower) if lead >= 0 else (lower, higher)
        remark = "after a tie" if deals > usual else ""
        if not lead:
            remark = "still tied, so by seed"
        return replace(match, winner=winner, loser=loser, remark=remark)
