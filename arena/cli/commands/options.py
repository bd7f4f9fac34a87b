"""The arguments that several commands share, and their completion."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena.games import BUILT_IN

RESULTS = Path("results")


def from_home(path: Path | None) -> Path | None:
    """A shell leaves ~ as it is in quotes and after an equals sign, and a timer has no shell."""
    return path and Path(os.path.expanduser(path))


def game_ids() -> list[str]:
    from arena.plugins.games import GAMES

    return GAMES.names()


def bot_names() -> list[str]:
    from arena.plugins import discovery

    return [listing.name for listing in discovery.listings(discovery.BOTS)] + [
        path.name for path in Path().glob("*.py")
    ]


def league_names(context: typer.Context) -> list[str]:
    from arena.store import folders

    return [folder.name for folder in folders.leagues(Path(context.params.get("results") or RESULTS))]


class TableOrJson(StrEnum):
    TABLE = "table"
    JSON = "json"


BOT_HELP = "A name, file, folder, archive, git URL or command line. Add settings as BOT:KEY=VALUE."

Results = Annotated[
    Path, typer.Option("--results", metavar="DIR", callback=from_home, help="Where leagues are stored.")
]
League = Annotated[
    str | None,
    typer.Argument(metavar="NAME", help="A league. Default: the latest.", autocompletion=league_names),
]
Game = Annotated[
    str, typer.Argument(metavar="GAME", help=f"{', '.join(BUILT_IN)}, or a plugin's game.", autocompletion=game_ids)
]
OneGame = Annotated[
    str | None, typer.Option("--game", metavar="G", help="Only this game.", autocompletion=game_ids)
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, max=256, metavar="N", help="Games to play at once. Default: one for each core."),
]
Format = Annotated[TableOrJson, typer.Option("--format", case_sensitive=False, help="For people or for programs.")]
Read = Annotated[list[str] | None, typer.Option(metavar="PATH", help="Let the bots read this file or folder too.")]
MoveSeconds = Annotated[float, typer.Option(metavar="S", help="The time allowed for a move.")]
GameSeconds = Annotated[
    float | None, typer.Option(metavar="S", help="The time allowed for all of a bot's moves in a game.")
]
Options = Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="An option of the game.")]
MemoryMb = Annotated[int, typer.Option(metavar="MB", help="The memory allowed.")]
NoLuck = Annotated[bool, typer.Option("--no-luck", help="Go by the plain score, and measure no luck.")]
