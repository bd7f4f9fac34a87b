"""A league's settings, its nights and its run state, with the stored name and type of each value.

Renaming a field here does not change the file. A NamedTuple is stored by position, so add new fields at the end.
Everything else has its stored name written out.
"""

from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import msgspec
from msgspec import Struct, field

from arena.store.submissions import RosterRow, SubmissionStatus, UnmatchedUpload

MAX_GUESSABLE_SEED = 2**48
BY_RESULTS, ADJUSTED = RATE_BY = ("results", "adjusted")
T = TypeVar("T")


class GameSettings(Struct, frozen=True):
    rules_version: int = field(name="rules_version")
    options: dict[str, Any] = field(name="options")


class LeagueSettings(Struct, frozen=True, kw_only=True):
    """The settings under which a league's games are played."""

    format: str = field(name="format")
    players: int = field(name="players")
    deals: int = field(name="deals")
    seed: int = field(name="seed")
    limits: dict[str, Any] = field(name="limits")
    games: dict[str, GameSettings] = field(name="games")
    format_keys: dict[str, Any] = field(name="format_keys")
    confinement: str | None = field(name="confinement")
    """None if it is not known."""
    is_season: bool = field(name="is_season")
    rate_by: str = field(name="rate_by", default=BY_RESULTS)

    @property
    def has_guessable_seed(self) -> bool:
        """Whether someone who has seen one deal could find the seed by trying every value."""
        return self.seed < MAX_GUESSABLE_SEED


class NightStart(NamedTuple):
    """How much the league had stored when a night began. Everything after these numbers belongs to that night."""

    block: int = 0
    stage: int = 0
    round: int = 0
    scheduled: int = 0
    """The highest game id."""
    played: int = 0


class Night(NamedTuple):
    """A period of play with a fixed set of versions. Every league has at least one, once it has begun."""

    number: int
    began: str
    """The local date and time."""
    start: NightStart
    playing: list[str]
    disqualified: list[str]
    """Both lists hold entrant keys."""


NOT_BEGUN = Night(0, "", NightStart(), [], [])


class Circumstances(NamedTuple):
    """What a bot had when it last played. A benched bot gets a new chance when this changes."""

    permissions_hash: str
    loads: bool


class Baselines(NamedTuple):
    """The bots that every version is tested against."""

    names: tuple[str, ...] = ()
    share: float = 0.5
    """The most of a night's budget that those tests may use."""


class LimitChange(NamedTuple):
    night: int
    """The first night with the new limits."""
    before: dict[str, Any]
    after: dict[str, Any]


class FeedbackData(NamedTuple):
    """What a feedback folder stores because it cannot be computed from its one entrant's games."""

    bot: str
    history: list[Any]
    """The bot's ratings over the nights, as a `BotHistory`."""
    seeds: dict[str, int]
    """The seeds that the bot was sent, by game id."""


class Facts(Protocol):
    """The table of named JSON values."""

    def read_fact(self, name: str) -> Any: ...

    def write_fact(self, name: str, value: object) -> None: ...


class Stored(Generic[T]):
    """An attribute that is read from the database on each access, and written on each assignment."""

    def __init__(self, name: str, kind: Any, default: object) -> None:
        self._name, self._kind, self._default = name, kind, default

    def __get__(self, state: "RunState", owner: object) -> T:
        stored = state.facts.read_fact(self._name)
        value: T = msgspec.convert(self._default if stored is None else stored, self._kind)
        return value

    def __set__(self, state: "RunState", value: T) -> None:
        state.facts.write_fact(self._name, msgspec.to_builtins(value))


class RunState:
    """The values that describe a league as a whole. Changing a list or a dict in place stores nothing."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    settings: Stored[LeagueSettings | None] = Stored("terms", LeagueSettings | None, None)
    arena_version: Stored[str] = Stored("arena", str, "")
    played: Stored[int] = Stored("played", int, 0)
    """The number of stored games, over all nights."""

    # These describe the latest night.
    planned: Stored[int | None] = Stored("planned", int | None, None)
    is_finished: Stored[bool] = Stored("finished", bool, False)
    stop_reason: Stored[str] = Stored("ending", str, "")
    seconds: Stored[float] = Stored("seconds", float, 0.0)
    seconds_by_bot: Stored[dict[str, float]] = Stored("time_taken", dict[str, float], {})

    pardon_block: Stored[int] = Stored("pardon", int, 0)
    """The faults up to this block no longer count towards benching."""
    repaired_at: Stored[dict[str, int]] = Stored("fresh_starts", dict[str, int], {})
    """For each broken bot that the organiser has fixed: the number of games that the league had at that time."""
    circumstances: Stored[dict[str, Circumstances]] = Stored("circumstances", dict[str, Circumstances], {})
    inputs: Stored[dict[str, dict[str, str]]] = Stored("inputs", dict[str, dict[str, str]], {})
    """The fingerprints of each entrant's dependencies and readable files."""
    entries: Stored[dict[str, dict[str, Any]]] = Stored("entries", dict[str, dict[str, Any]], {})
    """Each bot's entry under `bots`, with paths that are relative to the league's folder."""
    seeding: Stored[dict[str, Any]] = Stored("seeding", dict[str, Any], {})
    """The values of the keys `seeding` and `top`."""
    submissions: Stored[list[SubmissionStatus]] = Stored("receipts", list[SubmissionStatus], [])
    inbox: Stored[str] = Stored("inbox", str, "")
    """The folder of submissions, relative to the league's folder."""
    roster: Stored[list[RosterRow]] = Stored("roster", list[RosterRow], [])
    unmatched: Stored[list[UnmatchedUpload]] = Stored("unmatched", list[UnmatchedUpload], [])
    baselines: Stored[Baselines] = Stored("baselines", Baselines, [])
    limit_changes: Stored[list[LimitChange]] = Stored("limit_changes", list[LimitChange], [])
    feedback: Stored[FeedbackData | None] = Stored("feedback", FeedbackData | None, None)
