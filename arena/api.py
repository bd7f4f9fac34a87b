"""`arena.versus`, `arena.run` and `arena.open_league`: the commands, for Python."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from arena import validation
from arena.checking import diagnosis
from arena.config import entries, tournament_file
from arena.entrants.entrant import Entrant, InstallContext
from arena.entrants.kinds.live_class import LiveClass
from arena.errors import ArenaError, InputError
from arena.league.progress import Observer
from arena.league.run import raise_if_nothing_was_played, raise_if_the_machine_failed, run_league
from arena.plugins.bot import Bot
from arena.plugins.limits import Limits
from arena.reports.leaderboard import leaderboard
from arena.reports.news import told
from arena.safe_text import clean_lines
from arena.sandbox.launcher import is_inside_a_bot
from arena.store import folders
from arena.store.lines import lines
from arena.store.reader import reading
from arena.tools.versus import Match, MatchConfig
from arena.workers.pool import LocalPool

AnyPath = str | PathLike[str]
AnyBot = AnyPath | type[Bot] | Bot


def _say(message: str) -> None:
    logging.getLogger("arena").warning(clean_lines(message))


@dataclass(frozen=True)
class MatchResult:
    """The fields of `arena versus --format json`. Scores are the first bot's."""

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
    """With the luck taken out: its `score`, `low` and `high`."""


def versus(
    a: AnyBot,
    b: AnyBot,
    *,
    game: str | None = None,
    deals: int | None = None,
    players: int = 2,
    options: Mapping[str, Any] | None = None,
    seed: int | None = None,
    margin: float = 0.03,
    limits: Limits | Mapping[str, float] | None = None,
    read: AnyPath | Sequence[AnyPath] = (),
    workers: int | None = None,
    save: str | None = None,
    results: AnyPath = "results",
    luck: bool = True,
) -> MatchResult:
    """A bot is a class, an object with its settings, or anything that the command takes."""
    _refuse_inside_a_bot()
    given = validation.Keys({"players": players, "margin": margin})
    players, margin = given.whole("players", 2, 4), given.positive("margin", 0.25)
    granted = [os.fspath(read)] if isinstance(read, str | PathLike) else [os.fspath(path) for path in read]
    given_limits = limits.as_data() if isinstance(limits, Limits) else limits or {}
    contest = MatchConfig(game, players, options or {}, deals, seed, margin, given_limits, save, luck)
    match = Match(_entrant(a, granted), _entrant(b, granted), contest, lambda _: None, _say)
    match.play(_path(results), _workers(workers), keeps_the_last=False)
    for bot, fault in match.first_fault.items():
        words = [f"{bot} forfeited {match.faults[bot]:,} games, first by {fault.kind}:", fault.description]
        hint = diagnosis.hint(fault, read_option='the argument read="PATH"')
        _say("\n".join(filter(None, [*words, hint])))
    match.insist_that_one_could_play()
    return MatchResult(**match.summary())


def _refuse_inside_a_bot() -> None:
    if is_inside_a_bot():
        raise ArenaError('a bot cannot start games as it is imported. Put that under `if __name__ == "__main__":`.')


def _entrant(bot: AnyBot, read: list[str]) -> Entrant:
    if isinstance(bot, str | PathLike):
        return entries.from_argument(os.fspath(bot), _say, read)
    if (
        isinstance(bot, Bot)
        and "choose" not in vars(bot)
        and (own := sorted(vars(bot).keys() - {"rng", "settings"}))
    ):
        raise InputError(
            f"each game makes a new {type(bot).__name__}, which would lack this one's {', '.join(own)}. Give the "
            f"class, or {type(bot).__name__}.by_hand(settings), and have it read self.settings."
        )
    kind, settings = (type(bot), dict(bot.settings)) if isinstance(bot, Bot) else (bot, {})
    if not (isinstance(kind, type) and issubclass(kind, Bot)):
        raise TypeError(f"{bot!r} is no bot. Give a subclass of arena.Bot, a bot's name or a path.")
    with validation.at("settings"):
        settings = validation.plain_table(settings)
    granted = entries.granted(read, Path())
    return LiveClass.of(kind, settings, granted).find(InstallContext(_say))


@dataclass(frozen=True)
class League:
    """A stored league. Each member reads it anew, so it may still be running."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def standings(self) -> list[dict[str, Any]]:
        """The rows of `arena leaderboard --format json`."""
        with reading(self.folder) as store:
            return leaderboard(store).rows

    def games(self, *, events: bool = False, details: bool = False) -> Iterator[dict[str, Any]]:
        """The lines of `arena export`."""
        with reading(self.folder) as store:
            yield from lines(store, events, details)


def open_league(name: str | None = None, *, results: AnyPath = "results") -> League:
    """The latest, if it is given no name."""
    with reading(folder := folders.find(_path(results), name)):
        return League(folder.absolute())


class _Logged(Observer):
    def say(self, message: str) -> None:
        _say(message)


def run(
    path: AnyPath,
    *,
    results: AnyPath = "results",
    name: str | None = None,
    workers: int | None = None,
    fresh: bool = False,
    withdraw_missing: bool = False,
) -> League:
    """Runs the league of a tournament file or of a folder of submissions: to its end, or for one night."""
    _refuse_inside_a_bot()
    tournament = tournament_file.load(_path(path), _say, name, _path(results), fresh)
    tournament = replace(tournament, withdraws_missing=withdraw_missing)
    folder = _path(results) / tournament.name
    with LocalPool(_workers(workers)) as pool:
        if fresh and folders.holds_results(folder):
            _say(f"The earlier league is kept as {folders.set_aside(folder)}.")
        ran = run_league(tournament, folder.parent, pool, _Logged())
    for receipt in ran.news.turned_down:
        _say(told(receipt))
    raise_if_nothing_was_played(tournament, ran)
    if tournament.site:
        from arena.site import publisher

        publisher.after_a_run(folder, tournament.site, _say)
    raise_if_the_machine_failed(ran)
    return League(folder.absolute())


def _path(path: AnyPath) -> Path:
    return Path(os.path.expanduser(path))


def _workers(workers: int | None) -> int | None:
    with validation.at("workers"):
        return None if workers is None else validation.whole(workers, 1, 256)
