"""Commands for writing bots."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.commands.options import (
    BOT_HELP,
    RESULTS,
    Format,
    Game,
    MemoryMb,
    MoveSeconds,
    OneGame,
    Read,
    Results,
    TableOrJson,
    Workers,
    bot_names,
)

commands = typer.Typer()


@commands.command()
def rules(game: Game) -> None:
    """Explain a game, marking the house rules."""
    from rich.markdown import Markdown

    from arena.cli.terminal import out
    from arena.plugins.games import get_game

    out.print(Markdown(get_game(game).rules_page()))


@commands.command()
def new(name: Annotated[str, typer.Argument(metavar="NAME", help="Letters, digits and dashes.")]) -> None:
    """Write a working plugin into ./cardbot-NAME."""
    from arena.cli.commands import scaffold

    scaffold.write(name, Path())


@commands.command()
def check(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP, autocompletion=bot_names)],
    debug: Annotated[bool, typer.Option("--debug", help="Play in this process, where breakpoint() works.")] = False,
    game: OneGame = None,
    players: Annotated[int | None, typer.Option(min=2, max=4, metavar="N", help="Only this table size.")] = None,
    deals: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="For each game and table size.")] = 2,
    move_seconds: MoveSeconds = 1.0,
    memory_mb: MemoryMb = 1024,
    read: Read = None,
) -> None:
    """Check that a bot is fit for a league.

    It plays each of its games at each table size, under a league's limits and confinement. The exit status
    is 0 if it passes and 1 if not.
    """
    from arena.cli.commands import check

    request = check.Request(bot, game, players, deals, move_seconds, memory_mb, read or [])
    raise typer.Exit(0 if (check.debug if debug else check.report)(request) else 1)


@commands.command()
def versus(
    first: Annotated[str, typer.Argument(metavar="A", help=BOT_HELP, autocompletion=bot_names)],
    second: Annotated[str, typer.Argument(metavar="B", help="The bot to beat.", autocompletion=bot_names)],
    game: OneGame = None,
    form: Format = TableOrJson.TABLE,
    margin: Annotated[float, typer.Option(min=0.5, max=25, metavar="P", help="Find a lead of 50 + P percent.")] = 3,
    deals: Annotated[
        int | None, typer.Option(metavar="N", help="Play exactly this many deals of each game.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat a match. Default: new deals.")] = None,
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Keep the games, to show and replay.")] = None,
    move_seconds: MoveSeconds = 1.0,
    memory_mb: MemoryMb = 1024,
    read: Read = None,
    workers: Workers = None,
    results: Results = RESULTS,
) -> None:
    """Find out whether bot A is better than bot B.

    They play each deal from both seats, until a sequential test has its answer.
    """
    from arena.cli.commands import versus

    limits = {"move_seconds": move_seconds, "memory_mb": memory_mb}
    given = {"games": game, "deals": deals, "seed": seed, "name": save, "limits": limits}
    document = {key: value for key, value in given.items() if value is not None}
    versus.play((first, second), document, margin / 100, read or [], workers, results, form is TableOrJson.JSON)


@commands.command()
def play(
    game: Game,
    opponents: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="BOT",
            help="One to three opponents. Default: greedy, or random in a plugin's game.",
            autocompletion=bot_names,
        ),
    ] = None,
    seat: Annotated[int, typer.Option(min=0, max=3, metavar="N", help="Where you sit.")] = 0,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat a deal.")] = None,
    option: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="An option of the game.")] = None,
    read: Read = None,
) -> None:
    """Play a game yourself, against any bots."""
    from arena.cli.commands import play

    play.play(game, opponents or [], seat, seed, ",".join(option or []), read or [])
