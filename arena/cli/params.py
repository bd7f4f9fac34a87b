"""The arguments and options that several commands share, and their shell completion."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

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

    installed = [listing.name for listing in discovery.entry_points(discovery.BOTS)]
    return installed + [path.name for pattern in ("*.py", "*.ipynb") for path in Path().glob(pattern)]


def complete_league(context: typer.Context) -> list[str]:
    from arena.store import folders

    return [league.name for league in folders.leagues(Path(context.params.get("results") or DEFAULT_RESULTS))]


def number(text: str, low: int | None = 1, high: int | None = None) -> Any:
    """Declare a flag that takes a whole number in that range."""
    return typer.Option(min=low, max=high, metavar="N", help=text)


def folder(flag: str, text: str) -> Any:
    return typer.Option(flag, metavar="DIR", callback=expand_home, help=text)


def league_argument(text: str) -> Any:
    return typer.Argument(metavar="NAME", help=text, autocompletion=complete_league)


def bot_argument(text: str, metavar: str = "BOT") -> Any:
    return typer.Argument(metavar=metavar, help=text, autocompletion=complete_bot)


class TableOrJson(StrEnum):
    TABLE = "table"
    JSON = "json"


BOT_HELP = "A name, file, folder, archive, git URL or command line. Add settings as BOT:KEY=VALUE."

Results = Annotated[Path, folder("--results", "Where leagues are stored.")]
League = Annotated[str | None, league_argument("A league. Default: the latest one other than last-versus.")]
GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help=f"{', '.join(BUILT_IN)}, or a plugin's game.", autocompletion=complete_game
    ),
]
OnlyGame = Annotated[
    str | None, typer.Option("--game", metavar="G", help="Only this game.", autocompletion=complete_game)
]
Workers = Annotated[int | None, number("Games to work on at once. Default: one for each core.", 1, 256)]
Output = Annotated[TableOrJson, typer.Option("--format", case_sensitive=False, help="The output format.")]
Read = Annotated[list[str] | None, typer.Option(metavar="PATH", help="Let the bots read this file or folder too.")]
MoveSeconds = Annotated[float | None, typer.Option(metavar="S", help="The time allowed for a move. Default: 1.")]
GameSeconds = Annotated[
    float | None, typer.Option(metavar="S", help="The time allowed for all of a bot's moves in a game.")
]
GameOptions = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="An option of the game. Repeat it for each.")
]
MemoryMb = Annotated[int | None, typer.Option(metavar="MB", help="The memory allowed. Default: 1024.")]
Rules = Annotated[
    Path | None,
    typer.Option(
        "--rules", metavar="FILE", callback=expand_home, help="Use a league's rules. A flag overrides them."
    ),
]
NoLuck = Annotated[bool, typer.Option("--no-luck", help="Use the plain score, without adjusting for luck.")]
Seed = Annotated[int | None, number("Repeat the same deals. Default: new ones.", low=None)]
Seat = Annotated[int | None, number("Show only this seat's view.", 0, 3)]
BotSource = Annotated[str, bot_argument(BOT_HELP)]


def limit_flags(move_seconds: float | None, game_seconds: float | None, memory_mb: int | None) -> dict[str, float]:
    """Return the flags as the [limits] of a tournament file."""
    limits = {"move_seconds": move_seconds, "game_seconds": game_seconds, "memory_mb": memory_mb}
    return {name: value for name, value in limits.items() if value is not None}


def league_and_game(name: str | None, number: int | None, results: Path) -> tuple[str | None, int | None]:
    """Interpret the arguments NAME and ID. A number alone is a game of the latest league."""
    if number is None and name and name.isdecimal() and len(name) < 20 and not (results / name).is_dir():
        return None, int(name)
    return name, number
