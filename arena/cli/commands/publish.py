"""`arena publish`: writes a static web site."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import params
from arena.cli.terminal import say
from arena.config.model import DEFAULT_REPLAYS, MAX_REPLAYS, SiteConfig
from arena.site.publisher import publish
from arena.store import folders


def command(
    name: params.League = None,
    site: Annotated[
        Path,
        typer.Option("--out", metavar="DIR", callback=params.expand_home, help="A new folder, or an earlier site."),
    ] = Path("site"),
    replays: Annotated[
        int, typer.Option(min=0, max=MAX_REPLAYS, metavar="N", help="How many replays each bot gets.")
    ] = DEFAULT_REPLAYS,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """The site has no seed, and none of any bot's code, output, notes or tracebacks."""
    say(publish(folders.find(results, name), SiteConfig(site, replays), say))
