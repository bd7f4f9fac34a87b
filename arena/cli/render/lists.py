"""Draws the lists of bots, leagues, submissions and games."""

from collections import Counter
from collections.abc import Iterable

from rich.table import Table

from arena.cli.terminal import new_table
from arena.reports.listings import InstalledBot, LeagueListing
from arena.safe_text import clean
from arena.store.records import GameRecord
from arena.store.submissions import SubmissionState, SubmissionStatus


def bots_table(bots: Iterable[InstalledBot]) -> Table:
    table = new_table("name", "distribution", "version", "games")
    for bot in bots:
        games = f"broken: {bot.error.splitlines()[-1]}" if bot.error else ", ".join(bot.games)
        cells = map(clean, (bot.name, bot.distribution, bot.version, games))
        table.add_row(*cells, style="red" if bot.error else "")
    return table


def leagues_table(leagues: Iterable[LeagueListing]) -> Table:
    table = new_table("name", ">format", ">bots", ">games", ">state", ">last run")
    for league in leagues:
        state = league.state
        if state != "finished" and league.planned:
            state += f" {league.played / league.planned:.0%}"
        kind = league.format
        if league.night:  # The other columns describe only that night.
            kind = f"{kind}, night {league.night}"
        table.add_row(clean(league.name), kind, str(league.bots), f"{league.played:,}", state, league.last_run)
    return table


def submissions_table(statuses: Iterable[SubmissionStatus]) -> Table:
    table = new_table("bot", ">version", ">state", "problem with its latest submission")
    for status in statuses:
        problem = clean(status.reason.partition("\n")[0])
        cells = (
            clean(status.bot),
            str(status.version or ""),
            "no upload" if status.state == SubmissionState.MISSING else status.state,
            problem,
        )
        table.add_row(*cells, style="red" if problem else "")
    return table


def games_table(games: Iterable[GameRecord]) -> Table:
    """A game that was simply won has no remark, since "won" would read as a win for every bot."""
    table = new_table(">id", ">game", "seats, with their ranks", ">decisions", "remark")
    for game in games:
        seats = ", ".join(f"{clean(name)} {rank}" for name, rank in zip(game.seats, game.ranks, strict=True))
        remark = ", ".join(Counter(fault.kind for fault in game.faults)) or game.ending.removeprefix("won")
        table.add_row(str(game.id), clean(game.game), seats, str(game.decisions), clean(remark))
    return table
