"""The arguments and options that several commands share, and their shell completion."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena.games import BUILT_IN

DEFAULT_RESULTS = Path("results")


def expand_home(path: Path | None) -> Path | None:
    """A shell does not expand ~ in quotes or after an equals sign, and a timer has no shell."""
    return path and Path(os.path.expanduser(path))


def complete_game() -> list[str]:
    from arena.plugins.games import GAMES

    return GAMES.names()


def complete_bot() -> list[str]:
    from arena.plugins import discovery

    return [listing.name for listing in discovery.entry_points(discovery.BOTS)] + [
        path.name for path in Path().glob("*.py")
    ]


def complete_league(context: typer.Context) -> list[str]:
    from arena.store import folders

    return [folder.name for folder in folders.leagues(Path(context.params.get("results") or DEFAULT_RESULTS))]


class TableOrJson(StrEnum):
    TABLE = "table"
    JSON = "json"


BOT_HELP = "A name, file, folder, archive, git URL or command line. Add settings as BOT:KEY=VALUE."

Results = Annotated[
    Path, typer.Option("--results", metavar="DIR", callback=expand_home, help="Where leagues are stored.")
]
League = Annotated[
    str | None,
    typer.Argument(metavar="NAME", help="A league. Default: the latest.", autocompletion=complete_league),
]
GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help=f"{', '.join(BUILT_IN)}, or a plugin's game.", autocompletion=complete_game
    ),
]
OnlyGame = Annotated[
    str | None, typer.Option("--game", metavar="G", help="Only this game.", autocompletion=complete_game)
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, max=256, metavar="N", help="Games to play at once. Default: one for each core."),
]
Output = Annotated[TableOrJson, typer.Option("--format", case_sensitive=False, help="The output format.")]
Read = Annotated[list[str] | None, typer.Option(metavar="PATH", help="Let the bots read this file or folder too.")]
MoveSeconds = Annotated[float, typer.Option(metavar="S", help="The time allowed for a move.")]
GameSeconds = Annotated[
    float | None, typer.Option(metavar="S", help="The time allowed for all of a bot's moves in a game.")
]
GameOptions = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="An option of the game. Repeat it for each.")
]
MemoryMb = Annotated[int, typer.Option(metavar="MB", help="The memory allowed.")]
NoLuck = Annotated[bool, typer.Option("--no-luck", help="Use the plain score, without adjusting for luck.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Repeat the same deals. Default: new ones.")]
Seat = Annotated[int | None, typer.Option(min=0, max=3, metavar="N", help="Show only this seat's view.")]
BotSource = Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP, autocompletion=complete_bot)]


def limit_flags(move_seconds: float, game_seconds: float | None, memory_mb: int) -> dict[str, float]:
    """Return the flags as the [limits] of a tournament file."""
    limits = {"move_seconds": move_seconds, "game_seconds": game_seconds, "memory_mb": memory_mb}
    return {name: value for name, value in limits.items() if value is not None}


def league_and_game(name: str | None, number: int | None, results: Path) -> tuple[str | None, int | None]:
    """Interpret the arguments NAME and ID. A number alone is a game of the latest league."""
    if number is None and name and name.isdecimal() and len(name) < 20 and not (results / name).is_dir():
        return None, int(name)
    return name, number
