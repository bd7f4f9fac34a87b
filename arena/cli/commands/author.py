"""Commands for writing bots."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.commands.options import (
    BOT_HELP,
    RESULTS,
    Format,
    Game,
    GameSeconds,
    MemoryMb,
    MoveSeconds,
    NoLuck,
    OneGame,
    Options,
    Read,
    Results,
    TableOrJson,
    Workers,
    bot_names,
    league_names,
)
from arena.errors import InputError

commands = typer.Typer()


class Requirement(StrEnum):
    BETTER = "better"
    NOT_WORSE = "not-worse"


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


@commands.command()
def rules(
    game: Game,
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="As this league plays it.", autocompletion=league_names),
    ] = None,
    option: Options = None,
    results: Results = RESULTS,
) -> None:
    """Explain a game, and say whose each rule is.

    A league's name in place of GAME gives all its games.
    """
    from arena.cli.commands import rules

    rules.show(game, name, option or [], results)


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
    option: Options = None,
    move_seconds: MoveSeconds = 1.0,
    game_seconds: GameSeconds = None,
    memory_mb: MemoryMb = 1024,
    read: Read = None,
    each: Annotated[
        bool | None,
        typer.Option("--each/--one", help="Whether a folder holds many submissions. Default: as it looks."),
    ] = None,
) -> None:
    """Check that a bot is fit for a league.

    It plays each of its games at each table size, under a league's limits and confinement. The exit status
    is 0 if it passes and 1 if not. Given a folder of submissions or a tournament file, it checks every entrant.
    """
    from arena.cli.commands import check, check_many

    limits = _given(move_seconds=move_seconds, game_seconds=game_seconds, memory_mb=memory_mb)
    request = check.Request(bot, game, players, deals, option or [], limits, read or [])
    report = check_many.report if not debug and check_many.is_meant(request, each) else check.report
    raise typer.Exit(0 if (check.debug if debug else report)(request) else 1)


@commands.command()
def versus(
    first: Annotated[str, typer.Argument(metavar="A", help=BOT_HELP, autocompletion=bot_names)],
    second: Annotated[str, typer.Argument(metavar="B", help="The bot to beat.", autocompletion=bot_names)],
    game: OneGame = None,
    players: Annotated[int, typer.Option(min=2, max=4, metavar="N", help="Seats; B fills all but A's.")] = 2,
    form: Format = TableOrJson.TABLE,
    require: Annotated[
        Requirement | None, typer.Option(case_sensitive=False, help="Exit with status 1 unless A is found so.")
    ] = None,
    margin: Annotated[float, typer.Option(min=0.5, max=25, metavar="P", help="Find a lead of 50 + P percent.")] = 3,
    deals: Annotated[
        int | None, typer.Option(metavar="N", help="Play exactly this many deals of each game.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat a match. Default: new deals.")] = None,
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep the games for good, under this name.")
    ] = None,
    no_luck: NoLuck = False,
    option: Options = None,
    move_seconds: MoveSeconds = 1.0,
    game_seconds: GameSeconds = None,
    memory_mb: MemoryMb = 1024,
    read: Read = None,
    workers: Workers = None,
    results: Results = RESULTS,
) -> None:
    """Find out whether bot A is better than bot B.

    They play each deal from every seat, until a sequential test has its answer. It goes by the score with the
    luck of the draws and dice taken out. The games are kept as last-versus until the next match.
    """
    from arena.cli.commands import versus
    from arena.config import game_options
    from arena.tools.versus import MatchConfig

    limits = _given(move_seconds=move_seconds, game_seconds=game_seconds, memory_mb=memory_mb)
    options = game_options.typed(option or [])
    contest = MatchConfig(game, players, options, deals, seed, margin / 100, limits, save, not no_luck)
    verdict = versus.play((first, second), contest, read or [], workers, results, form is TableOrJson.JSON)
    if require:
        versus.require(verdict, ("better",) if require is Requirement.BETTER else ("better", "level"))


@commands.command()
def tune(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP, autocompletion=bot_names)],
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=LOW:HIGH", help="A setting to search. Also KEY=LOW:HIGH:log and KEY=A,B,C."),
    ] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="An opponent; repeat it for each. Default: tactician.")
    ] = None,
    game: OneGame = None,
    players: Annotated[int, typer.Option(min=2, max=4, metavar="N", help="Seats; an opponent fills the rest.")] = 2,
    trials: Annotated[
        int | None, typer.Option(min=1, max=1000, metavar="N", help="In all. Default: 40, or as --minutes allows.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(metavar="M", help="For this run, with the confirmation.")] = None,
    deals: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="N", help="For each trial, game and opponent.")
    ] = 50,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat a search. Default: new deals.")] = None,
    no_luck: NoLuck = False,
    form: Format = TableOrJson.TABLE,
    option: Options = None,
    move_seconds: MoveSeconds = 1.0,
    game_seconds: GameSeconds = None,
    memory_mb: MemoryMb = 1024,
    read: Read = None,
    workers: Workers = None,
    results: Results = RESULTS,
) -> None:
    """Search for a bot's best settings.

    It reports a gain only when new deals confirm it. The same command carries on a search that was stopped, and
    more --trials take one further. It needs Optuna.
    """
    from arena.cli.commands import tune
    from arena.config import game_options
    from arena.tools.versus import MatchConfig

    if minutes is not None and not minutes > 0:
        raise InputError(f"--minutes is {minutes:g}, which leaves no time. Give minutes above 0.")
    limits = _given(move_seconds=move_seconds, game_seconds=game_seconds, memory_mb=memory_mb)
    contest = MatchConfig(
        game, players, game_options.typed(option or []), deals, seed, 0, limits, None, not no_luck
    )
    request = tune.Request(bot, vary or [], against or [], contest, trials, minutes, read or [], workers, results)
    tune.tune(request, form is TableOrJson.JSON)


@commands.command()
def debug(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A league.", autocompletion=league_names)],
    number: Annotated[int, typer.Argument(metavar="ID", help="One of its games.")],
    bot: Annotated[
        str | None,
        typer.Option(
            "--bot",
            metavar="BOT",
            help="One that played, or a bot to put in its place. Default: the one that faulted.",
        ),
    ] = None,
    decision: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Stop there, and pass over breakpoints before it.")
    ] = None,
    seat: Annotated[int | None, typer.Option(min=0, max=3, metavar="N", help="Where the bot sits.")] = None,
    pdb: Annotated[bool, typer.Option("--pdb", help="Enter the debugger at an exception.")] = False,
    results: Results = RESULTS,
) -> None:
    """Play a stored game again, with a bot in this process.

    It goes up to the bot's fault, or to the end, and breakpoint() works. The bot is not confined.
    """
    from arena.cli.commands import debugging
    from arena.cli.terminal import say
    from arena.store import folders, reader
    from arena.tools.debug import case

    with reader.reading(folders.find(results, name)) as league:
        found = case(league, league.game(number), bot, seat, decision, say)
    raise typer.Exit(0 if debugging.debug(found, pdb) else 1)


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
    option: Options = None,
    read: Read = None,
) -> None:
    """Play a game yourself, against any bots."""
    from arena.cli.commands import play

    play.play(game, opponents or [], seat, seed, option or [], read or [])
