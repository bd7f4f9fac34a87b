"""What every run does, with nights or without: it chooses how to play, and keeps the files beside the store."""

from pathlib import Path
from typing import NamedTuple

import tomli_w

import arena
from arena.config.tournament_file import Tournament
from arena.league.against_the_clock import AgainstTheClock
from arena.league.dispatcher import Dispatcher
from arena.league.in_stages import InStages
from arena.league.progress import RunProgress
from arena.reports.news import News
from arena.standings.leaderboard import Leaderboard
from arena.standings.results import RunningResults
from arena.store import folders
from arena.workers.pool import Pool


class RunResult(NamedTuple):
    board: Leaderboard
    anyone_could_play: bool
    """In this run's games or, if it had none to play, in the league's."""
    news: News
    lacks_a_table: bool = False
    """Whether a night had too few entrants for any game."""


def player_for(
    tournament: Tournament, so_far: RunningResults, dispatcher: Dispatcher, ledger: RunProgress, pool: Pool
) -> AgainstTheClock | InStages:
    ledger.show_progress()
    if tournament.format.plays_against_the_clock(tournament.plan):
        return AgainstTheClock(tournament, so_far, dispatcher, ledger, pool)
    return InStages(tournament, so_far, dispatcher, ledger)


def write_tournament(tournament: Tournament, seed: int, folder: Path) -> None:
    bots = {bot.name: f"{bot.version} code {bot.fingerprint}".strip() for bot in tournament.bots}
    document = {**tournament.written(seed, folder), "versions": {"arena": arena.__version__, "bots": bots}}
    folders.write_whole(folder / folders.RESOLVED, tomli_w.dumps(document))


def write_standings(board: Leaderboard) -> None:
    """TOML has no null."""
    rows = [{name: value for name, value in row.items() if value is not None} for row in board.rows]
    standings = {"name": board.name, "games": board.earlier_games + board.progress.played, "standings": rows}
    folders.write_whole(board.folder / folders.STANDINGS, tomli_w.dumps(standings))
