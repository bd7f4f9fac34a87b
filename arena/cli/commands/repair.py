"""`arena repair`: rebuilds a damaged league from its intact rows."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import params
from arena.cli.terminal import out
from arena.league.stored import StoredLeague
from arena.safe_text import clean
from arena.store import folders
from arena.store.reader import reading
from arena.store.repair import repair
from arena.store.writer import writing
from arena.wording import count

MAX_BOTS_NAMED = 10


def command(
    name: params.League = None,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Repair even if most games would be lost.")
    ] = False,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """It keeps every block of games that can still be read, and a copy of the damaged file."""
    folder = folders.find(results, name)
    with folders.locked(folder):
        result = repair(folder, accept_loss)
        if not result.damaged_file:
            out.print(f"{clean(folder.name)} is not damaged. Nothing was changed.")
            return
        _restore_leaderboards(folder)
    out.print(f"{clean(folder.name)} is repaired.")
    if result.lost_games:
        out.print(f"Lost: {count(result.lost_games, 'game')}. A damaged game is left out with its whole block.")
        if bots := result.lost_by_bot.most_common(MAX_BOTS_NAMED):
            out.print(f"They were played by: {', '.join(f'{clean(bot)} ({games:,})' for bot, games in bots)}.")
        out.print(
            "Run the league again to replace them."
            if result.replays_lost_games
            else "The next night's ratings will leave them out."
        )
    else:
        out.print("No game was lost.")
    if result.lost_reports:
        out.print(f"Lost: {count(result.lost_reports, 'report')} of a bot's timings and log.")
    if result.lost_values:
        out.print(f"Reset: {count(result.lost_values, 'value')} of the run's state, such as the time used.")
    out.print(f"The damaged file is kept as {clean(str(result.damaged_file))}.")


def _restore_leaderboards(folder: Path) -> None:
    with reading(folder) as store:
        settings = store.settings
    with writing(folder, settings) as writer, writer.transaction():
        league, nights = StoredLeague(writer), writer.nights()
        for night in nights if writer.state.is_finished else nights[:-1]:
            league.ratings.end_night(writer, league.leaderboard_of(night))
