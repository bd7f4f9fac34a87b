"""`arena export`: writes every game of a league for other programs."""

from enum import StrEnum
from typing import Annotated

import typer

from arena.cli import params
from arena.cli.render import data
from arena.league.stored import read_league
from arena.reports.export import export_columns, export_games
from arena.store import folders


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


def command(
    name: params.League = None,
    output: Annotated[
        ExportFormat, typer.Option("--format", case_sensitive=False, help="JSON lines, or CSV.")
    ] = ExportFormat.JSONL,
    events: Annotated[
        bool, typer.Option("--events", help="Add every event, draw and die, with nothing hidden.")
    ] = False,
    details: Annotated[
        bool, typer.Option("--details/--public", help="Include each fault's traceback, which shows its bot's code.")
    ] = False,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """The games are in the order of the schedule."""
    with read_league(folders.find(results, name)) as league:
        games = export_games(league, events, details)
        if output is ExportFormat.JSONL:
            data.write_json_lines(games)
        else:
            data.write_csv(export_columns(league, events), games)
