"""`arena.versus`, `arena.run` and `arena.open_league`: the Python versions of the commands."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, overload

from arena import validation
from arena.checking import diagnosis
from arena.config import entries
from arena.entrants.entrant import Entrant, InstallContext
from arena.entrants.kinds.live_class import LiveClass, class_and_settings
from arena.errors import ArenaError
from arena.league.entrants import entrant_from_argument
from arena.league.stored import read_league
from arena.plugins.bot import Bot
from arena.plugins.limits import Limits
from arena.reports.export import export_games
from arena.reports.news import SubmissionNews
from arena.runner import RunReporter, load_tournament, run_tournament
from arena.safe_text import clean_lines
from arena.sandbox.backend import is_inside_a_bot
from arena.store import folders
from arena.store.reader import reading
from arena.tools.mixed_table import new_match
from arena.tools.versus import MatchConfig
from arena.workers.pool import LocalPool

AnyPath = str | PathLike[str]
AnyBot = AnyPath | type[Bot] | Bot


def log_warning(message: str) -> None:
    logging.getLogger("arena").warning(clean_lines(message))


@dataclass(frozen=True)
class MatchResult:
    """The fields of `arena versus --format json`. The scores are for the first bot."""

    a: str
    b: str
    verdict: Literal["better", "worse", "level", "undecided"]
    score: float
    low: float
    high: float
    games: int
    wins: int
    draws: int
    losses: int
    by_game: dict[str, dict[str, Any]]
    faults: dict[str, int]
    margin: float
    false_alarm_rate: float
    miss_rate: float
    adjusted: dict[str, float] | None = None
    """The `score`, `low` and `high` with the luck taken out."""


@dataclass(frozen=True)
class TableResult:
    """The fields of `arena versus A B C --format json`."""

    bots: list[dict[str, Any]]
    games: int
    capped: float
    by_game: dict[str, dict[str, Any]]
    faults: dict[str, int]


class _MatchKeywords(TypedDict, total=False):
    """The keywords of `versus`, for type checkers."""

    game: str | None
    deals: int | None
    players: int | None
    options: Mapping[str, Any] | None
    seed: int | None
    margin: float
    limits: Limits | Mapping[str, float] | None
    read: AnyPath | Sequence[AnyPath]
    workers: int | None
    save: str | None
    results: AnyPath
    luck: bool


@overload
def versus(a: AnyBot, b: AnyBot, **keywords: Unpack[_MatchKeywords]) -> MatchResult: ...
@overload
def versus(
    a: AnyBot, b: AnyBot, c: AnyBot, /, *others: AnyBot, **keywords: Unpack[_MatchKeywords]
) -> TableResult: ...
def versus(
    a: AnyBot,
    b: AnyBot,
    *others: AnyBot,
    game: str | None = None,
    deals: int | None = None,
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    seed: int | None = None,
    margin: float = 0.03,
    limits: Limits | Mapping[str, float] | None = None,
    read: AnyPath | Sequence[AnyPath] = (),
    workers: int | None = None,
    save: str | None = None,
    results: AnyPath = "results",
    luck: bool = True,
) -> MatchResult | TableResult:
    """Play a match, like `arena versus`. A bot is a class, an instance with settings, or a BOT of that command.

    Three or four bots play at one table, and the result is then a TableResult.
    """
    _reject_call_from_a_bot()
    numbers = validation.Keys({"players": 2 if players is None else players, "margin": margin})
    numbers.whole("players", 2, 4)
    margin = numbers.positive("margin", 0.25)
    readable = [os.fspath(read)] if isinstance(read, str | PathLike) else [os.fspath(path) for path in read]
    config = MatchConfig(
        game=game,
        options=options or {},
        limits=limits.to_dict() if isinstance(limits, Limits) else limits or {},
        deals=deals,
        seed=seed,
        margin=margin,
        save=save,
        adjusts_for_luck=luck,
    ).seating(2 + len(others), players)
    bots = [_entrant(bot, readable) for bot in (a, b, *others)]
    match = new_match(bots, config, lambda _: None, log_warning)
    match.play(_path(results), _workers(workers), keeps_last_match=False)
    for bot, fault in match.first_fault.items():
        lines = [f"{bot} forfeited {match.faults[bot]:,} games, first by {fault.kind}:", fault.description]
        hint = diagnosis.hint(fault, read_option='the argument read="PATH"')
        log_warning("\n".join(filter(None, [*lines, hint])))
    match.raise_if_all_forfeited()
    return (TableResult if others else MatchResult)(**match.to_dict())


def _reject_call_from_a_bot() -> None:
    if is_inside_a_bot():
        raise ArenaError('a bot cannot start games as it is imported. Put that under `if __name__ == "__main__":`.')


def _entrant(bot: AnyBot, read: list[str]) -> Entrant:
    if isinstance(bot, str | PathLike):
        return entrant_from_argument(os.fspath(bot), log_warning, read)
    kind, settings = class_and_settings(bot)
    return LiveClass.of(kind, settings, entries.existing_paths(read, Path())).find(InstallContext(log_warning))


@dataclass(frozen=True)
class League:
    """A stored league. Each access reads it again, so the league may still be running."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def standings(self) -> list[dict[str, Any]]:
        """The rows of `arena leaderboard --format json`."""
        with read_league(self.folder) as league:
            return [row.to_dict() for row in league.leaderboard().rows]

    def games(self, *, events: bool = False, details: bool = False) -> Iterator[dict[str, Any]]:
        """Yield the lines of `arena export`."""
        with read_league(self.folder) as league:
            yield from export_games(league, events, details)


def open_league(name: str | None = None, *, results: AnyPath = "results") -> League:
    """Open the league with that name, or the latest one."""
    with reading(folder := folders.find(_path(results), name)):
        return League(folder.absolute())


class _LoggingReporter(RunReporter):
    def say(self, message: str) -> None:
        log_warning(message)

    def finished(self, news: SubmissionNews) -> None:
        for line in news.rejections():
            log_warning(line)


def run(
    path: AnyPath,
    *,
    results: AnyPath = "results",
    name: str | None = None,
    workers: int | None = None,
    fresh: bool = False,
    withdraw_missing: bool = False,
) -> League:
    """Run a tournament file or a folder of submissions, like `arena run`."""
    _reject_call_from_a_bot()
    tournament = load_tournament(
        _path(path), _path(results), log_warning, name=name, fresh=fresh, withdraw_missing=withdraw_missing
    )
    run_tournament(tournament, LocalPool(_workers(workers)), _LoggingReporter(), fresh)
    return League(tournament.folder.absolute())


def _path(path: AnyPath) -> Path:
    return Path(os.path.expanduser(path))


def _workers(workers: int | None) -> int | None:
    with validation.at("workers"):
        return None if workers is None else validation.whole_number(workers, 1, 256)
