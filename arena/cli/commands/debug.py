"""`arena debug`: plays one seat of a stored game again, in this process."""

from typing import Annotated

import typer

from arena.cli import params
from arena.cli.render.bot_output import show_note
from arena.cli.terminal import out, say
from arena.league.stored import read_league
from arena.safe_text import clean_lines
from arena.store import folders
from arena.tools.debug.session import DebugOutput, DebugSession
from arena.tools.debug.stored_game import load_seat

TERMINAL_OUTPUT = DebugOutput(result=lambda text: out.print(clean_lines(text)), warning=say, note=show_note)


def command(
    name: Annotated[str, params.league_argument("A league.")],
    number: Annotated[int, typer.Argument(metavar="ID", help="One of its games.")],
    bot: Annotated[
        str | None,
        typer.Option(
            "--bot",
            metavar="BOT",
            help="A bot that played, or one to put in its place. Default: the one that faulted.",
        ),
    ] = None,
    decision: Annotated[
        int | None, params.number("Stop at this decision, and skip earlier breakpoints.", low=0)
    ] = None,
    seat: Annotated[int | None, params.number("Where the bot sits.", 0, 3)] = None,
    pdb: Annotated[bool, typer.Option("--pdb", help="Enter the debugger at an exception.")] = False,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """The bot runs in this process, with no sandbox. It plays up to its fault, or to the end of the game."""
    with read_league(folders.find(results, name)) as league:
        stored = load_seat(league, number, bot, seat, decision, say)
    passed = DebugSession(stored.entrant, stored.limits, TERMINAL_OUTPUT, post_mortem=pdb).play_stored_seat(stored)
    raise typer.Exit(0 if passed else 1)
