"""`arena show`: shows one bot's page."""

from typing import Annotated

import typer

from arena.cli import params
from arena.cli.progress import analyzer_with_progress
from arena.cli.render.bot_page import show_bot_page
from arena.cli.terminal import show_output
from arena.league.stored import read_league
from arena.reports.bot_details import FULL, QUICK, build_bot_details, full_log
from arena.reports.bot_page import build_bot_page
from arena.store import folders


def command(
    bot: Annotated[str, params.bot_argument("An entrant, or a version: heron@2.")],
    name: params.League = None,
    log: Annotated[bool, typer.Option("--log", help="Print only the bot's full log.")] = False,
    luck: Annotated[
        bool, typer.Option("--luck", help="Adjust its scores for luck, and analyse more games.")
    ] = False,
    shows_all: Annotated[bool, typer.Option("--all", help="List every opponent and version.")] = False,
    workers: params.Workers = None,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    with read_league(folders.find(results, name)) as league:
        if log:
            for text in full_log(league, bot):
                show_output(text, indent="")
            return
        board = league.leaderboard()
        page = build_bot_page(league, board, bot)
        if luck:
            with analyzer_with_progress(league.store, workers) as analyzer:
                details = build_bot_details(league, board, page, FULL, analyzer)
        else:
            details = build_bot_details(league, board, page, QUICK)
    show_bot_page(page, details, league.folder, shows_all, has_full_analysis=luck)
