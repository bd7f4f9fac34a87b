"""`arena run`: plays a league, or estimates how long it would take."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from arena.cli import params
from arena.cli.progress import StatusLine, games_progress
from arena.cli.render.bot_output import slowest_bots
from arena.cli.render.leaderboard import draw_leaderboard
from arena.cli.terminal import out, say
from arena.errors import ArenaError, InputError
from arena.league.stored import read_league
from arena.league.tournament import Tournament
from arena.reports.news import SubmissionNews
from arena.runner import RunReporter, how_to_resume, load_tournament, run_tournament
from arena.standings.leaderboard import Leaderboard
from arena.store.records import BotReport, UnitResult
from arena.tools import dry_run
from arena.wording import count, duration
from arena.workers.pool import LocalPool, Pool


def command(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            callback=params.expand_home,
            help="A tournament file, or a folder of submissions. Default: a short league of the installed bots.",
        ),
    ] = None,
    workers: params.Workers = None,
    results: params.Results = params.DEFAULT_RESULTS,
    name: Annotated[str | None, typer.Option(help="Store the league under this name.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start again, keeping the old league as NAME-1.")] = False,
    is_dry_run: Annotated[bool, typer.Option("--dry-run", help="Only estimate the games and the time.")] = False,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    withdraw_missing: Annotated[
        bool, typer.Option("--withdraw-missing", help="Begin a night even if most submissions are gone.")
    ] = False,
) -> None:
    """You can stop it at any time, and the same command resumes it. In a season, each run plays one night."""
    tournament = load_tournament(file, results, say, name=name, fresh=fresh, withdraw_missing=withdraw_missing)
    pool = _open_pool(tournament, workers, cluster)
    if is_dry_run:
        with pool:
            _show_forecast(tournament, dry_run.forecast(tournament, pool, say, is_local=not cluster), pool.size)
        return
    reporter = TerminalReporter()
    try:
        with reporter.status:
            closing_lines = run_tournament(tournament, pool, reporter, fresh)
    except KeyboardInterrupt:
        if reporter.is_playing:
            # The terminal may be gone.
            with suppress(ArenaError, OSError), read_league(tournament.folder) as league:
                reporter.show_leaderboard(league.leaderboard())
        say(f"Interrupted. {how_to_resume(fresh)}")
        raise
    for line in closing_lines:
        say(line)


def _open_pool(tournament: Tournament, workers: int | None, cluster: str | None) -> Pool:
    if not cluster:
        return LocalPool(workers)
    if workers:
        raise InputError("a cluster's size is set by its workers. Leave out --workers, or --cluster.")
    from arena.workers.cluster import ClusterPool

    return ClusterPool(cluster, tournament.config.rules.confinement, say)


def _show_forecast(tournament: Tournament, forecast: dry_run.Forecast, workers: int) -> None:
    league_format, (plan, games, seconds_per_game) = tournament.config.format, forecast
    if (hours := league_format.hours(plan)) and seconds_per_game:
        games = min(games or 10**12, round(hours * 3600 / seconds_per_game))
    unknown = "as many games as fit" if hours else "as many games as its format asks for"
    size = count(games, "game") if games else unknown
    if league_format.is_open_ended:
        size = f"up to {size}"
    if tournament.intake.accepts_updates:
        size += " a night"
    out.print(f"{tournament.config.name}: {len(plan.bots)} bots, {size}.")
    if not seconds_per_game:
        out.print(f"No trial ended within {dry_run.TRIAL_SECONDS} s, so these bots are too slow for an estimate.")
        return
    estimate = duration(games * seconds_per_game) if games else f"{duration(seconds_per_game)} a game"
    out.print(f"From a short trial: about {estimate} with {count(workers, 'worker')}.")


class TerminalReporter(RunReporter):
    """Shows a progress bar during the run, and the leaderboard after it."""

    def __init__(self) -> None:
        self.status = StatusLine()
        self.is_playing = False
        self._began, self._games_at_start = monotonic(), 0
        self._reports: dict[str, BotReport] = defaultdict(BotReport)

    def say(self, message: str) -> None:
        say(message)

    def block_stored(self, game: str, rotations: list[UnitResult]) -> None:
        for unit in rotations:
            for bot, report in unit.reports.items():
                self._reports[bot].add(report)

    def progress(self, played: int, planned: int | None, seconds_left: float | None) -> None:
        if not self.is_playing:
            self.is_playing, self._games_at_start, self._began = True, played, monotonic()
            if played and played != planned:
                say(f"Resuming after {played:,} games.")
        if self.status.is_due() and played != planned:
            elapsed = monotonic() - self._began
            rate = (played - self._games_at_start) / elapsed if played > self._games_at_start else 0
            self.status.show(*games_progress(played, planned, rate, elapsed, seconds_left))

    def finished(self, news: SubmissionNews) -> None:
        self.is_playing = False
        self.status.close()
        self.show_leaderboard(news.board)
        for line in news.lines():
            say(line)

    def show_leaderboard(self, board: Leaderboard) -> None:
        if played := board.progress.played - self._games_at_start:
            elapsed = duration(monotonic() - self._began)
            say(f"Played {count(played, 'game')} in {elapsed}. {slowest_bots(self._reports)}")
        out.print(draw_leaderboard(board, out.width))
