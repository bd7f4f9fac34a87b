"""`arena grades`: writes the gradebook."""

from contextlib import ExitStack
from enum import StrEnum
from typing import Annotated

import typer

from arena.cli import params
from arena.cli.render import data
from arena.cli.terminal import say
from arena.league.stored import read_league
from arena.league.tournament import NOT_SET
from arena.reports.grades import build_gradebook
from arena.store import folders


class Output(StrEnum):
    CSV = "csv"
    JSON = "json"


def command(
    name: params.League = None,
    output: Annotated[
        Output, typer.Option("--format", case_sensitive=False, help="The output format.")
    ] = Output.CSV,
    finals: Annotated[str | None, typer.Option(metavar="NAME", help="Add each place in these finals.")] = None,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """It has the real names and ids of the roster, so it is only for the organiser."""
    with ExitStack() as stack:
        league = stack.enter_context(read_league(folders.find(results, name)))
        if not name and (seeding := league.store.state.seeding.get("seeding", NOT_SET)) != NOT_SET:
            say(f"{league.name} ran last, and is seeded by {seeding}. These are the grades of {seeding}.")
            league = stack.enter_context(read_league(folders.find(results, seeding)))
        finals_league = stack.enter_context(read_league(folders.find(results, finals))) if finals else None
        book = build_gradebook(league, finals_league)
    if output is Output.JSON:
        data.write_json(book.rows)
    else:
        data.write_csv(book.columns, book.rows, for_excel=True)
    for warning in book.warnings:
        say(warning)
