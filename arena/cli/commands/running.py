"""`arena run`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

from arena.cli.progress import LeagueProgress, Ticker
from arena.cli.render import leaderboard as drawing
from arena.cli.render import news
from arena.cli.render.delays import slowest
from arena.cli.terminal import out, say
from arena.config import entries, tournament_file
from arena.config.tournament_file import Tournament
from arena.errors import ArenaError, InputError
from arena.league import seeding
from arena.league.run import raise_if_nothing_was_played, raise_if_the_machine_failed, run_league
from arena.reports.leaderboard import leaderboard
from arena.standings.leaderboard import Leaderboard
from arena.store import folders
from arena.store.reader import reading
from arena.tools import dry_run
from arena.wording import count, duration
from arena.workers.pool import LocalPool, Pool

SHORT_LEAGUE = "installed-bots"


def _short_league(begun: Path | None) -> dict[str, Any]:
    """The search bots get small budgets, or it would take minutes."""
    hurried = {"ismcts": {"name": "ismcts-quick", "bot": "ismcts", "settings": {"iterations": 24}}}
    hurried["champion"] = {"name": "champion-quick", "bot": "champion", "settings": {"effort": 100}}
    known = [name.removesuffix("-quick") for name in seeding.names_known_to(begun)]
    bots = [hurried.get(entry["bot"], entry) for entry in entries.every_installed(known)]
    return {"name": SHORT_LEAGUE, "deals": 10, "bots": bots}


def _pool(tournament: Tournament, workers: int | None, cluster: str | None) -> Pool:
    if not cluster:
        return LocalPool(workers)
    if workers:
        raise InputError("a cluster's size is set by its workers. Leave out --workers, or --cluster.")
    from arena.workers.cluster import ClusterPool

    return ClusterPool(cluster, tournament.confinement, say)


def run(
    path: Path | None,
    results: Path,
    workers: int | None,
    name: str | None,
    fresh: bool,
    dry: bool,
    cluster: str | None,
    withdraw_missing: bool,
) -> None:
    tournament = (
        tournament_file.load(path, say, name, results, fresh)
        if path
        else tournament_file.parse(
            _short_league(None if fresh else results / (name or SHORT_LEAGUE)), say, name=name, results=results
        )
    )
    tournament = replace(tournament, withdraws_missing=withdraw_missing)
    if tournament.site:
        from arena.site import publisher

        publisher.look_ahead(tournament.site, say)
    if dry:
        with _pool(tournament, workers, cluster) as pool:
            _tell_forecast(dry_run.forecast(tournament, results, pool, say, local=not cluster), pool)
        return
    folder, ticker = results / tournament.name, Ticker()
    progress = LeagueProgress(ticker)
    way_on = f"Every stored game is safe, and the same command{' without --fresh' * fresh} carries on."
    try:
        with _pool(tournament, workers, cluster) as pool, ticker:
            if fresh and folders.holds_results(folder):
                say(f"The earlier league is kept as {folders.set_aside(folder)}.")
            ran = run_league(tournament, results, pool, progress)
    except KeyboardInterrupt:
        if progress.first is not None:
            with suppress(ArenaError, OSError), reading(folder) as store:  # The terminal may have gone.
                _conclude(leaderboard(store), progress)
        say(f"Interrupted. {way_on}")
        raise
    except InputError:
        raise
    except (ArenaError, OSError) as error:
        raise ArenaError(f"The league has stopped: {str(error).rstrip('.')}\n{way_on}") from None
    _conclude(ran.board, progress)
    for line in news.changes(ran.news, ran.board):
        say(line)
    raise_if_nothing_was_played(tournament, ran)
    if tournament.site:
        say(publisher.after_a_run(folder, tournament.site, say))
    raise_if_the_machine_failed(ran)
    if ran.board.night:
        say(news.went_well(ran.news, ran.board))


def _conclude(board: Leaderboard, progress: LeagueProgress) -> None:
    if played := board.progress.played - (progress.first or 0):
        seconds = monotonic() - progress.began
        say(f"Played {count(played, 'game')} in {duration(seconds)}. {slowest(progress.reports)}")
    out.print(drawing.draw(board, out.width))


def _tell_forecast(forecast: dry_run.Forecast, pool: Pool) -> None:
    tournament, games, pace = forecast.tournament, forecast.games, forecast.seconds_a_game
    if (hours := tournament.format.hours(tournament.plan)) and pace:
        games = min(games or 10**12, round(hours * 3600 / pace))
    unknown = "as many games as fit" if hours else "as many games as its format asks for"
    size = (count(games, "game") if games else unknown) + " a night" * tournament.format.is_season
    out.print(
        f"{tournament.name}: {len(tournament.playing)} bots, {'up to ' * tournament.format.is_open_ended}{size}."
    )
    if games and pace:
        out.print(f"From a short trial: about {duration(games * pace)} with {count(pool.size, 'worker')}.")
    elif pace:
        out.print(f"From a short trial: about {duration(pace)} a game with {count(pool.size, 'worker')}.")
    else:
        out.print(f"No trial ended within {dry_run.TRIAL_SECONDS} s, so these bots are too slow for an estimate.")
