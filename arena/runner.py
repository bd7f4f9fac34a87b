"""Everything that `arena run` does: load, play, report and publish. The command and `arena.run` both call this."""

from dataclasses import replace
from pathlib import Path

from arena import advice
from arena.config import entries
from arena.config.loading import load_config, parse_config
from arena.config.model import TournamentConfig
from arena.errors import ArenaError, InputError, MachineError, Say
from arena.league.progress import RunObserver
from arena.league.resolving import resolve
from arena.league.run import RunResult, run_league
from arena.league.stored import known_bots
from arena.league.tournament import Tournament
from arena.reports.news import SubmissionNews, build_news
from arena.store import folders
from arena.store.reader import reading
from arena.wording import count
from arena.workers.pool import Pool

DEMO_LEAGUE = "installed-bots"
QUICK_SETTINGS = {"ismcts": {"iterations": 24}, "champion": {"effort": 100}}
"""In the demo league, the search bots get small budgets. It would otherwise take minutes."""


class RunReporter(RunObserver):
    def finished(self, news: SubmissionNews) -> None:
        """This is called after the last game, and before the site is published."""


def load_tournament(
    path: Path | None, results: Path, say: Say, *, name: str | None, fresh: bool, withdraw_missing: bool
) -> Tournament:
    """Load a tournament file or a folder of submissions. With no path, load a short demo league."""
    config = load_config(path, name) if path else _demo_config(name or DEMO_LEAGUE, None if fresh else results)
    tournament = replace(resolve(config, results, say, fresh), withdraws_missing=withdraw_missing)
    if config.site:
        from arena.site import publisher  # Its libraries are slow to import.

        publisher.warn_if_unwritable(config.site, say)
    return tournament


def _demo_config(name: str, results: Path | None) -> TournamentConfig:
    known = [bot.removesuffix("-quick") for bot in known_bots(results and results / name)]
    quick = {bot: {"name": f"{bot}-quick", "settings": settings} for bot, settings in QUICK_SETTINGS.items()}
    bots = [{"bot": bot, **quick.get(bot, {})} for bot in entries.installed_names(only=known)]
    return parse_config({"deals": 10, "bots": bots}, name=name)


def run_tournament(tournament: Tournament, pool: Pool, reporter: RunReporter, fresh: bool) -> list[str]:
    """Play the league or its next night, close the pool, and publish. Return the closing lines for the log."""
    try:
        with pool:
            if fresh and folders.holds_results(tournament.folder):
                reporter.say(f"The earlier league is kept as {(old := folders.set_aside(tournament.folder))}.")
                if tournament.intake.accepts_updates:
                    folders.record_predecessor(tournament.folder, old)
            result = run_league(tournament, pool, reporter)
    except InputError:
        raise
    except (ArenaError, OSError) as error:
        raise ArenaError(f"The league has stopped: {str(error).rstrip('.')}\n{how_to_resume(fresh)}") from None
    with reading(tournament.folder) as store:
        news = build_news(store, result.board, result.lineup.disqualified)
    reporter.finished(news)
    _raise_if_nothing_was_played(result, news)
    published = ""
    if site := tournament.config.site:
        from arena.site import publisher

        published = publisher.publish_after_run(tournament.folder, tournament.config, site, reporter.say)
    if published and news.postponed:
        reporter.say(published)
    _raise_if_machine_failed(news)
    return [line for line in (published, news.success_line) if line]


def how_to_resume(fresh: bool) -> str:
    return f"Every stored game is safe, and the same command{' without --fresh' if fresh else ''} resumes the run."


def _raise_if_nothing_was_played(result: RunResult, news: SubmissionNews) -> None:
    board, lineup = result.board, result.lineup
    if not lineup.has_a_table:
        _raise_if_machine_failed(news)
        raise ArenaError(
            f"Night {lineup.night} had no game: too few entrants play one of the league's games, for a table "
            f"of {lineup.plan.players}. Add submissions, or list house bots under `bots`."
        )
    if not board.progress.played and lineup.config.format.hours(lineup.plan):
        raise ArenaError("No game ended in the time allowed. Raise hours, and run again.")
    if not result.anyone_could_play and board.faults:
        show = advice.arena_command("show", board.folder.parent, board.faults[0].key, board.name)
        raise ArenaError(f"No bot could play: all forfeited. To see why:\n  {show}")


def _raise_if_machine_failed(news: SubmissionNews) -> None:
    if news.postponed:
        board, causes = news.board, dict.fromkeys(status.reason for status in news.postponed)
        raise MachineError(
            "".join(f"This machine failed: {cause}\n" for cause in causes)
            + f"Night {board.night} of {board.name} played {count(board.progress.played, 'game')}, "
            f"without the latest submissions of: {', '.join(status.bot for status in news.postponed)}. "
            "They are not rejected, and the next night tries them again."
        )
