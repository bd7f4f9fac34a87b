"""`arena publish`: writes a static web site."""

from pathlib import Path
from typing import Annotated

from arena.cli import params
from arena.cli.terminal import say
from arena.config.model import DEFAULT_REPLAYS, MAX_REPLAYS, SiteConfig
from arena.site.publisher import publish
from arena.store import folders


def command(
    name: params.League = None,
    site: Annotated[Path, params.folder("--out", "A new folder, or an earlier site.")] = Path("site"),
    replays: Annotated[int, params.number("How many replays each bot gets.", 0, MAX_REPLAYS)] = DEFAULT_REPLAYS,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """The site has no seed, and none of any bot's code, output, notes or tracebacks."""
    say(publish(folders.find(results, name), SiteConfig(site, replays), say))
