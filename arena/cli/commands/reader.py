"""Commands for reading results."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.commands.options import (
    RESULTS,
    Format,
    League,
    OneGame,
    Options,
    Results,
    TableOrJson,
    Workers,
    bot_names,
    league_names,
)
from arena.errors import InputError

commands = typer.Typer()


class BoardFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


@commands.command()
def leaderboard(
    name: League = None,
    game: OneGame = None,
    form: Annotated[
        BoardFormat, typer.Option("--format", case_sensitive=False, help="How to write it.")
    ] = BoardFormat.TABLE,
    watch: Annotated[bool, typer.Option("--watch", help="Follow a running league until it stops.")] = False,
    crosstable: Annotated[bool, typer.Option("--crosstable", help="Show every pair's score.")] = False,
    luck: Annotated[bool, typer.Option("--luck", help="Add the crosstable with the luck taken out.")] = False,
    workers: Workers = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Show movement since that league.", autocompletion=league_names),
    ] = None,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the best N bots.")] = None,
    night: Annotated[int | None, typer.Option(min=1, metavar="N", help="As it stood after that night.")] = None,
    all_versions: Annotated[bool, typer.Option("--all-versions", help="Rank replaced versions too.")] = False,
    results: Results = RESULTS,
) -> None:
    """Show the standings, and how sure they are."""
    from arena.cli.commands.standings import Request, follow, show
    from arena.store import folders

    if watch and form is not BoardFormat.TABLE:
        raise InputError("--watch draws a table. Leave out --format, or --watch.")
    if luck and (watch or not crosstable):
        raise InputError("--luck adjusts a crosstable, and never the ratings. Add --crosstable, and no --watch.")
    earlier = folders.find(results, since) if since else None
    request = Request(
        folders.find(results, name), game, crosstable, earlier, top, night, all_versions, luck, workers
    )
    follow(request) if watch else show(request, form)


@commands.command()
def browse(name: League = None, results: Results = RESULTS) -> None:
    """Follow a league and watch its games, full screen."""
    from arena.cli.commands import browse
    from arena.store import folders

    browse.browse(folders.find(results, name))


@commands.command()
def rounds(name: League = None, form: Format = TableOrJson.TABLE, results: Results = RESULTS) -> None:
    """Show the pairings of each round, or the bracket."""
    from arena.cli.commands import rounds
    from arena.store import folders

    rounds.show(folders.find(results, name), form is TableOrJson.JSON)


@commands.command()
def export(
    name: League = None,
    form: Annotated[
        ExportFormat, typer.Option("--format", case_sensitive=False, help="JSON lines, or CSV.")
    ] = ExportFormat.JSONL,
    events: Annotated[
        bool, typer.Option("--events", help="Add every event, draw and die, with nothing hidden.")
    ] = False,
    details: Annotated[
        bool,
        typer.Option("--details/--public", help="Include each fault's traceback, which shows its bot's code."),
    ] = False,
    results: Results = RESULTS,
) -> None:
    """Write every game, in schedule order."""
    from arena.cli.render import data
    from arena.store import folders, reader
    from arena.store.lines import columns, lines

    with reader.reading(folders.find(results, name)) as league:
        games = lines(league, events, details)
        data.write_lines(games) if form is ExportFormat.JSONL else data.write_csv(columns(league, events), games)


@commands.command()
def show(
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help="An entrant, or a version: heron@2.", autocompletion=bot_names)
    ],
    name: League = None,
    log: Annotated[bool, typer.Option("--log", help="Write only its log, in full.")] = False,
    luck: Annotated[
        bool, typer.Option("--luck", help="Take the luck out of its scores, and judge more of its play.")
    ] = False,
    unfolded: Annotated[bool, typer.Option("--all", help="List every opponent and version.")] = False,
    workers: Workers = None,
    results: Results = RESULTS,
) -> None:
    """Show one bot's faults, record, weaknesses and log."""
    from arena.cli.render import profile
    from arena.store import folders, reader

    with reader.reading(folders.find(results, name)) as league:
        profile.show_log(league, bot) if log else profile.show(league, bot, luck, workers, unfolded)


@commands.command()
def balance(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME", help="Leagues to compare. Default: the latest.", autocompletion=league_names
        ),
    ] = None,
    game: OneGame = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only games among these bots; repeat it for each."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY[=VALUE]", help="Play each choice of this option, or of all, or this value."),
    ] = None,
    combine: Annotated[bool, typer.Option("--combine", help="Play every combination of what is varied.")] = False,
    option: Options = None,
    players: Annotated[int | None, typer.Option(min=2, max=4, metavar="N", help="Seats. Default: 2.")] = None,
    deals: Annotated[
        int | None, typer.Option(min=1, max=100_000, metavar="N", help="For each variant. Default: 1,000.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat a study. Default: new deals.")] = None,
    workers: Workers = None,
    form: Format = TableOrJson.TABLE,
    results: Results = RESULTS,
) -> None:
    """Show which seats and suits win, and how games go.

    It reads stored leagues. With --vary or --option it plays new games of --game instead, between copies of
    --bot, which is tactician unless you say, and stores nothing.
    """
    from arena.cli.commands import balance
    from arena.store import folders

    as_json = form is TableOrJson.JSON
    if not (vary or option or combine or players or deals or workers or seed is not None):
        leagues = [folders.find(results, name) for name in names or ()] or [folders.find(results, None)]
        balance.of_leagues(leagues, game, bot or [], as_json)
        return
    if names:
        raise InputError("a stored league has been played already. Leave out its name, to play new games.")
    request = balance.Request(
        game, bot or [], option or [], vary or [], combine, players or 2, deals or 1000, seed, workers
    )
    balance.of_new_games(request, as_json)


def _league_and_game(name: str | None, number: int | None, results: Path) -> tuple[str | None, int | None]:
    """A number by itself is a game of the latest league."""
    if number is None and name and name.isdecimal() and len(name) < 20 and not (results / name).is_dir():
        return None, int(name)
    return name, number


@commands.command()
def replay(
    name: League = None,
    number: Annotated[int | None, typer.Argument(metavar="ID", help="A game. Without it, list games.")] = None,
    seat: Annotated[
        int | None, typer.Option(min=0, max=3, metavar="N", help="Show only what that seat saw.")
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter at each decision.")] = False,
    position: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Write only the position at that decision, as JSON.")
    ] = None,
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="List only this bot's games.")] = None,
    lost: Annotated[bool, typer.Option("--lost", help="List only the games that --bot lost.")] = False,
    faults: Annotated[bool, typer.Option("--faults", help="List only games with a fault.")] = False,
    game: OneGame = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="List at most this many.")] = 20,
    results: Results = RESULTS,
) -> None:
    """Tell a game move by move, or list games to replay."""
    from arena.cli.commands import listings, replay
    from arena.store import folders, reader

    if lost and not bot:
        raise InputError("--lost needs to know whose losses. Add --bot NAME.")
    name, number = _league_and_game(name, number, results)
    with reader.reading(folders.find(results, name)) as league:
        if position is not None:
            replay.write_position(league, number, position, seat)
        elif number is None:
            listings.show_games(league, game, bot, lost, faults, limit)
        else:
            replay.tell(league, league.game(number), seat, step)


@commands.command()
def review(
    name: League = None,
    number: Annotated[int | None, typer.Argument(metavar="ID", help="One of its games.")] = None,
    seat: Annotated[int | None, typer.Option(min=0, max=3, metavar="N", help="Only that seat.")] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="List at most this many decisions.")] = 5,
    form: Format = TableOrJson.TABLE,
    results: Results = RESULTS,
) -> None:
    """Show a game's chances, luck and costliest decisions."""
    from arena.cli.commands import review
    from arena.store import folders, reader

    name, number = _league_and_game(name, number, results)
    with reader.reading(folders.find(results, name)) as league:
        review.show(league, number, seat, top, form is TableOrJson.JSON)
