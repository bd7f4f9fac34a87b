"""The Format interface: who plays whom next, given the results so far."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena import validation
from arena.spelling import quote
from arena.stats import tie_breaks
from arena.stats.ratings import Rating, RatingModel, fit_model
from arena.stats.totals import RoundTotals, round_totals
from arena.store.outcomes import Outcomes, from_blocks
from arena.store.stages import Stage, Table

BLOCK_SIZE = 250
MAX_GAMES = 100_000_000

Field = Mapping[str, Sequence[str]]
"""Each bot, and the games of the league that it plays."""


@dataclass(frozen=True)
class Plan:
    """The scheduling settings from a tournament file."""

    bots: tuple[str, ...]
    games: tuple[str, ...]
    players: int
    deals: int
    keys: Mapping[str, Any] = field(default_factory=dict)
    """The format's own keys, as its `read_keys` returned them."""
    block_size: int = BLOCK_SIZE

    def tables(self, meetings: Sequence[Sequence[str]], field: Field) -> tuple[Table, ...]:
        """Return a table for each meeting and each game that all its bots play."""
        return tuple(
            Table(game, tuple(sorted(bots)))
            for bots in meetings
            for game in self.games
            if len(bots) > 1 and all(game in field.get(bot, ()) for bot in bots)
        )

    def next_round(self, results: "Results", meetings: Sequence[Sequence[str]]) -> Stage:
        """Return the stage in which each group of bots meets at its own table. A group of one has a bye."""
        tables, deals = self.tables(meetings, results.field), range(1, self.deals + 1)
        return Stage(results.rounds + 1, tables, deals, self.block_size, tuple(map(tuple, meetings)))


class Results:
    """The results of a league so far. This base class has no games; a league's subclass reads from its store."""

    def __init__(self, plan: Plan, field: Field) -> None:
        self.field = field
        self.entrants: Sequence[str] = plan.bots
        """Every bot, including disqualified ones, in the order in which they first entered."""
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
        return 0

    @property
    def scores(self) -> list[tie_breaks.Meeting]:
        """The total score of each bot in each meeting of every complete round, oldest first."""
        return tie_breaks.meetings_of(self.stages, self.totals, self.disqualified)

    @property
    def ratings(self) -> Mapping[str, Rating]:
        ratings = fit_model(self.outcomes).ratings(self.entrants)
        return {bot: ratings[bot] for bot in self.bots}

    @property
    def stages(self) -> Sequence[Stage]:
        return ()

    @property
    def outcomes(self) -> Outcomes:
        return from_blocks(self.entrants, self._plan.games, self._plan.players, [])

    @property
    def totals(self) -> Mapping[int, RoundTotals]:
        return round_totals([self.outcomes])

    @property
    def model(self) -> RatingModel:
        """The rating model of the `entrants`, without the games that a bot played before it was fixed."""
        return fit_model(self.outcomes)

    def baseline_meetings(self, games_per_table: int, workload: "Workload") -> list[tuple[str, ...]]:
        """Return the tables that the tests against a season's baselines need next, while their budget lasts."""
        return []


class Workload(NamedTuple):
    """How time is being used in a league that plays against the clock."""

    seconds: Mapping[str, float]
    """Each bot's seconds per game."""
    resting: Collection[str]
    """The bots that have used their share of the time."""
    in_progress: Sequence[tuple[str, ...]]


class Pairing(NamedTuple):
    """One meeting, as `arena rounds` shows it."""

    round: int
    title: str
    bots: tuple[str, ...]
    """A single bot has a bye. An empty name stands for a bot that is not known yet."""
    is_over: bool
    winner: str = ""
    """This is set if the score does not show who won."""
    remark: str = ""
    points: tuple[float, ...] = ()
    """What each of the bots earned, in a format that awards points for a meeting."""


class Column(NamedTuple):
    name: str
    """The column's key in JSON and CSV."""
    heading: str
    meaning: str


class Format:
    """Subclass this, set `name`, and write `next_stage`. docs/extending/formats.md shows how.

    A format keeps nothing between calls, since a run may be resumed at any point.
    """

    name: str
    keys: Sequence[str] = ()
    """The format's own keys in the tournament file."""
    deals: int = 100
    """The default for the key `deals`."""
    columns: Sequence[Column] = ()
    description: str = ""
    """A few sentences for the site's home page. They say who plays whom, and how places are decided."""

    takes_newcomers = False
    """Whether bots and games may be added after the league has begun."""
    way_to_more_games = ""
    """How an organiser can extend a finished league, as the start of a sentence, such as "Raise deals"."""
    is_open_ended = False
    """Whether the league plays until its budget is spent or its ranking is settled."""

    is_seeded = False
    """Whether the order of the bots matters, so that a file may give `seeding` and `top`."""
    is_season = False
    """Whether each run is a new night, with new versions and its own budget. `Results` then covers one night."""

    def read_keys(self, given: validation.Keys, plan: Plan) -> dict[str, Any]:
        """Validate the format's keys and fill in their defaults. The result becomes `plan.keys`."""
        return dict(given.values)

    def next_stage(self, plan: Plan, results: Results) -> Stage | str | None:
        """Return the next stage, once all earlier ones are complete, or None or a reason to stop."""
        raise NotImplementedError(f"{type(self).__name__} needs a method next_stage(self, plan, results)")

    def planned_games(self, plan: Plan, results: Results) -> int | None:
        """Return the maximum number of games in the whole league, for showing progress."""
        return None

    def refused_changes(self, before: Plan, now: Plan, results: Results) -> Iterator[str]:
        """Describe each change that a resumed league must reject. By default, that is every change."""
        if before.deals != now.deals:
            yield describe_change("deals", before.deals, now.deals)
        for key, value in before.keys.items():
            if key in now.keys and now.keys[key] != value:
                yield describe_change(key, value, now.keys[key])

    def standings(self, plan: Plan, results: Results) -> Mapping[str, Mapping[str, float]]:
        """Return each bot's value for each of `columns`."""
        return {}

    def order(self, plan: Plan, results: Results) -> Sequence[str]:
        """Return all the bots, best first. Return nothing to order them by rating."""
        return ()

    def places(self, plan: Plan, results: Results) -> Mapping[str, int]:
        """Return each bot's place, lowest first. Override this instead of `order` if bots can share a place."""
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
        """Return the slots of each round, and then the winner. A slot is "" for a bye, and None if undecided."""
        return ()

    def can_play(self, plan: Plan, bots: Sequence[str]) -> bool:
        """Return whether a game that only these bots play would have a table."""
        return len(bots) >= plan.players

    def most_tables(self, plan: Plan) -> int:
        """Return the maximum tables per game, or 0 if unknown, so that a huge league is rejected early."""
        return 0

    def hours(self, plan: Plan) -> float | None:
        """Return the time after which the league stops, even if it is unfinished."""
        return None

    def plays_against_the_clock(self, plan: Plan) -> bool:
        """Return True to have `next_meetings` called whenever a worker is free, instead of `next_stage`."""
        return False

    def next_meetings(self, plan: Plan, results: Results, workload: Workload) -> Sequence[tuple[str, ...]] | str:
        """Return the next meetings, or the reason to stop if the tables in progress change nothing."""
        raise NotImplementedError


def describe_change(key: str, before: object, now: object) -> str:
    return f"{key} was {quote(before)} and is now {quote(now)}"
