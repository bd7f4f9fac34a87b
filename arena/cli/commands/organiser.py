"""Commands for running leagues."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.commands.options import RESULTS, Format, League, Results, TableOrJson, Workers, from_home
from arena.config.publishing import MOST_REPLAYS, REPLAYS, Publishing

commands = typer.Typer()


@commands.command()
def run(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            callback=from_home,
            help="A tournament file, or a folder of submissions. Default: a short league of the installed bots.",
        ),
    ] = None,
    workers: Workers = None,
    results: Results = RESULTS,
    name: Annotated[str | None, typer.Option(help="Store the league under this name.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start again, keeping the old league as NAME-1.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say how many games, and how long.")] = False,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    withdraw_missing: Annotated[
        bool, typer.Option("--withdraw-missing", help="Begin a night although most submissions are gone.")
    ] = False,
) -> None:
    """Run a league, or resume it.

    Stop it in any way and at any time: the same command carries on. Where a league has nights, it plays one.
    """
    from arena.cli.commands import running

    running.run(file, results, workers, name, fresh, dry_run, cluster, withdraw_missing)


@commands.command()
def submissions(name: League = None, form: Format = TableOrJson.TABLE, results: Results = RESULTS) -> None:
    """List what was handed in, and what became of it."""
    from arena.cli.commands import listings
    from arena.store import folders

    listings.show_submissions(folders.find(results, name), form is TableOrJson.JSON)


@commands.command()
def feedback(
    name: League = None,
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", callback=from_home, help="Where the folders go.")
    ] = Path("feedback"),
    games: Annotated[
        int, typer.Option(min=1, metavar="N", help="About how many of its latest games each one gets.")
    ] = 10_000,
    results: Results = RESULTS,
) -> None:
    """Write each entrant a summary and its own games.

    A folder holds no league seed, and nothing of another bot's code or output.
    """
    from arena.cli.commands import feedback
    from arena.store import folders

    feedback.write(folders.find(results, name), out, games)


@commands.command()
def publish(
    name: League = None,
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", callback=from_home, help="A new folder, or an earlier site.")
    ] = Path("site"),
    replays: Annotated[
        int, typer.Option(min=0, max=MOST_REPLAYS, metavar="N", help="How many replays each bot gets.")
    ] = REPLAYS,
    results: Results = RESULTS,
) -> None:
    """Write a league as a web site that needs no server.

    The site holds no seed, and nothing of any bot's code, output, notes or tracebacks.
    """
    from arena.cli.terminal import say
    from arena.site import publisher
    from arena.store import folders

    say(publisher.publish(folders.find(results, name), Publishing(out, replays), say))


@commands.command()
def bots(form: Format = TableOrJson.TABLE) -> None:
    """List the installed bots, and any that are broken."""
    from arena.cli.commands import listings

    listings.show_bots(form is TableOrJson.JSON)


@commands.command()
def leagues(results: Results = RESULTS, form: Format = TableOrJson.TABLE) -> None:
    """List the stored leagues and their state."""
    from arena.cli.commands import listings

    listings.show_leagues(results, form is TableOrJson.JSON)


@commands.command()
def repair(
    name: League = None,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Go ahead if most games would be lost.")
    ] = False,
    results: Results = RESULTS,
) -> None:
    """Repair a damaged league, and say what was lost.

    It keeps every block of games that can still be read, and a copy of the damaged file.
    """
    from arena.cli.commands import repair
    from arena.store import folders

    repair.run(folders.find(results, name), accept_loss)
