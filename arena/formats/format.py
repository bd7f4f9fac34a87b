"""The Format interface: who plays whom next, given the results so far."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena import validation
from arena.spelling import quote
from arena.stats import tie_breaks
from arena.stats.ratings import Model, Rating, model_of
from arena.stats.round_totals import RoundTotals, round_totals
from arena.store.outcomes import Outcomes, from_blocks
from arena.store.stages import Stage, Table

BLOCK_SIZE = 250
MOST_GAMES = 100_000_000

Field = Mapping[str, Sequence[str]]
"""Each bot, and the games of the league that it plays."""


@dataclass(frozen=True)
class Plan:
    """What a tournament file says of the schedule."""

    bots: tuple[str, ...]
    games: tuple[str, ...]
    players: int
    deals: int
    keys: Mapping[str, Any] = field(default_factory=dict)
    """The format's own, as its `read_keys` gave them."""
    block_size: int = BLOCK_SIZE

    def tables(self, meetings: Sequence[Sequence[str]], field: Field) -> tuple[Table, ...]:
        """For each meeting, a table of every game that all its bots play."""
        return tuple(
            Table(game, tuple(sorted(bots)))
            for bots in meetings
            for game in self.games
            if len(bots) > 1 and all(game in field.get(bot, ()) for bot in bots)
        )

    def next_round(self, results: "Results", meetings: Sequence[Sequence[str]]) -> Stage:
        """The stage in which those bots meet, each group at a table of its own. A bot alone has a bye."""
        tables, deals = self.tables(meetings, results.field), range(1, self.deals + 1)
        return Stage(results.rounds + 1, tables, deals, self.block_size, tuple(map(tuple, meetings)))


class Results:
    """A league so far. This one has no game yet, and a league's own reads its store as it is asked."""

    def __init__(self, plan: Plan, field: Field) -> None:
        self.field = field
        self.entrants: Sequence[str] = plan.bots
        """In the order in which they first entered, with the disqualified."""
        self.disqualified: Collection[str] = ()
        self._plan = plan

    @property
    def bots(self) -> Sequence[str]:
        return [bot for bot in self.entrants if bot not in self.disqualified]

    @property
    def games_played(self) -> int:
        return 0

    @property
    def rounds(self) -> int:
        """How many have begun."""
        return 0

    @property
    def scores(self) -> list[tie_breaks.Meeting]:
        """Each meeting of every complete round, oldest first: its bots in their order, with their total scores."""
        return tie_breaks.meetings_of(self.stages, self.totals, self.disqualified)

    @property
    def ratings(self) -> Mapping[str, Rating]:
        ratings = model_of(self.outcomes).ratings(self.entrants)
        return {bot: ratings[bot] for bot in self.bots}

    @property
    def stages(self) -> Sequence[Stage]:
        return ()

    @property
    def outcomes(self) -> Outcomes:
        """Of the games that count."""
        return from_blocks(self.entrants, self._plan.games, self._plan.players, [])

    @property
    def totals(self) -> Mapping[int, RoundTotals]:
        """Of the same games, by round."""
        return round_totals([self.outcomes])

    @property
    def model(self) -> Model:
        """Of the `entrants`, without what a bot played before it was mended."""
        return model_of(self.outcomes)


class Traffic(NamedTuple):
    """How the time goes, in a league that plays against the clock."""

    seconds: Mapping[str, float]
    """What each bot takes for a game."""
    resting: Collection[str]
    """Those that have had their share."""
    under_way: Sequence[tuple[str, ...]]


class Pairing(NamedTuple):
    """One meeting, as `arena rounds` tells it."""

    round: int
    title: str
    bots: tuple[str, ...]
    """One alone has a bye. An empty name is of a bot that is not known yet."""
    is_over: bool
    winner: str = ""
    """Where the score does not say."""
    remark: str = ""


class Column(NamedTuple):
    """One that a format adds to the standings."""

    name: str
    """In JSON and CSV."""
    heading: str
    meaning: str


class Format:
    """Subclass this, set `name`, and write `next_stage`. docs/formats.md shows how.

    A format keeps nothing between calls, since a run may be resumed at any point.
    """

    name: str
    keys: Sequence[str] = ()
    """Its own keys of the tournament file."""
    deals: int = 100
    """Where the file gives none."""
    columns: Sequence[Column] = ()

    takes_newcomers = False
    """Whether bots and games may be added once it has begun."""
    way_to_more_games = ""
    """What an organiser can do to make a finished league go on, as the start of a sentence."""
    is_open_ended = False
    """Whether it plays until a budget is spent, or it has no more to learn."""

    is_seeded = False
    """Whether the order of the bots matters, so that a file may give `seeding` and `top`."""
    is_season = False
    """Whether each run is a new night, with new versions and its own budget. `Results` then has only tonight's."""

    def read_keys(self, given: validation.Keys, plan: Plan) -> dict[str, Any]:
        """Checks its keys and fills in their defaults. What this gives is `plan.keys` from then on."""
        return dict(given.values)

    def next_stage(self, plan: Plan, results: Results) -> Stage | str | None:
        """Asked whenever every stage so far is complete. At the end, None, or the reason for stopping."""
        raise NotImplementedError(f"{type(self).__name__} needs a method next_stage(self, plan, results)")

    def planned_games(self, plan: Plan, results: Results) -> int | None:
        """The most that the whole league can have, for showing progress."""
        return None

    def refused_changes(self, before: Plan, now: Plan, results: Results) -> Iterator[str]:
        """Words for each change that would mix unlike results. This default allows none."""
        if before.deals != now.deals:
            yield changed("deals", before.deals, now.deals)
        for key, value in before.keys.items():
            if key in now.keys and now.keys[key] != value:
                yield changed(key, value, now.keys[key])

    def standings(self, plan: Plan, results: Results) -> Mapping[str, Mapping[str, float]]:
        """For each bot, the number in each of `columns`."""
        return {}

    def order(self, plan: Plan, results: Results) -> Sequence[str]:
        """All the bots, best first; or none, to leave the order to the ratings."""
        return ()

    def places(self, plan: Plan, results: Results) -> Mapping[str, int]:
        """In place of `order`, where bots can share a place. The lower number is the better."""
        return {bot: place for place, bot in enumerate(self.order(plan, results))}

    def pairings(self, plan: Plan, results: Results) -> Iterator[Pairing]:
        rounds = results.totals
        for stage in results.stages:
            is_over = rounds[stage.round].games >= stage.games_without(results.disqualified)
            for bots in stage.meetings:
                others = [bot for bot in bots if bot not in results.disqualified]
                remark = f"{', '.join(sorted(set(bots) - set(others)))} disqualified"
                pairing = Pairing(stage.round, f"Round {stage.round}", bots, is_over)
                if len(others) == len(bots):
                    yield pairing
                else:
                    yield from (pairing._replace(bots=(bot,), remark=remark) for bot in others)

    def bracket(self, plan: Plan, results: Results) -> Sequence[Sequence[str | None]]:
        """For each round, and then the winner: who holds each slot. It is empty for a bye, and None if open."""
        return ()

    def can_play(self, plan: Plan, bots: Sequence[str]) -> bool:
        """Whether a game that only those bots play would have a table."""
        return len(bots) >= plan.players

    def most_tables(self, plan: Plan) -> int:
        """Of each game, so that too large a league is refused at once; 0 if it is not known."""
        return 0

    def hours(self, plan: Plan) -> float | None:
        """After which the league stops, whatever is left."""
        return None

    def plays_against_the_clock(self, plan: Plan) -> bool:
        """It is then asked for `next_meetings` whenever a worker is free, and never for a stage."""
        return False

    def next_meetings(self, plan: Plan, results: Results, traffic: Traffic) -> Sequence[tuple[str, ...]] | str:
        """Or the reason for stopping, should the tables under way change nothing."""
        raise NotImplementedError


def changed(key: str, before: object, now: object) -> str:
    return f"{key} was {quote(before)} and is now {quote(now)}"
