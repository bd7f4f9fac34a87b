"""`arena publish`: writes a static web site."""

from pathlib import Path
from typing import Annotated

import typer

from arena import advice, validation
from arena.cli import params
from arena.cli.terminal import say
from arena.config import site
from arena.config.loading import load_config
from arena.errors import InputError
from arena.site.publisher import publish
from arena.store import folders


def command(
    league: Annotated[
        str | None,
        params.league_argument(
            "A league, or a tournament file with its `publish` settings. Default: the latest league."
        ),
    ] = None,
    out: Annotated[Path | None, params.folder("--out", "A new folder, or an earlier site. Default: site.")] = None,
    replays: Annotated[
        int | None,
        params.number(f"How many replays each bot gets. Default: {site.DEFAULT_REPLAYS}.", 0, site.MAX_REPLAYS),
    ] = None,
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="GAMES", help="Publish these games too: 17, 40-45, or a round: final."),
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The site's title. Default: the league's name.")
    ] = None,
    introduction: Annotated[str | None, typer.Option(metavar="TEXT", help="Markdown for the home page.")] = None,
    name_disqualified: Annotated[
        bool, typer.Option("--name-disqualified", help="Say who is disqualified.")
    ] = False,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="With a file: the name that `arena run --name` gave."),
    ] = None,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """The site has no seed, and none of any bot's code, output, notes or tracebacks."""
    config = site.SiteConfig()
    is_from_file = (
        league and not (results / league).is_dir() and (league.endswith(".toml") or Path(league).is_file())
    )
    if league and is_from_file:
        tournament = load_config(Path(league).expanduser(), name)
        league, config = tournament.name, tournament.site or config
    elif name:
        raise InputError("--name goes with a tournament file. To publish a league by its name, leave out --name.")
    typed = {"--include": include, "--title": title, "--introduction": introduction}
    flags = validation.Keys({flag: value for flag, value in typed.items() if value is not None})
    config = site.SiteConfig(
        out=out or config.out,
        replays=config.replays if replays is None else replays,
        include=flags.read("--include", site.read_included_games, config.include),
        title=flags.read("--title", site.read_title, config.title),
        introduction=flags.read("--introduction", site.read_introduction, config.introduction),
        name_disqualified=name_disqualified or config.name_disqualified,
    )
    folder = folders.find(results, league)
    if not is_from_file and not config.title and Path(f"{folder.name}.toml").is_file():
        by_file = advice.arena_command("publish", results, f"{folder.name}.toml")
        say(f"To use a title or other `publish` settings from the tournament file, run `{by_file}`.")
    say(publish(folder, config, say))
