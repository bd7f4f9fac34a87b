"""`arena rules`."""

from pathlib import Path

from rich.markdown import Markdown

from arena import spelling
from arena.cli.terminal import out
from arena.config import game_options
from arena.errors import InputError
from arena.games import ALIASES
from arena.plugins.games import GAMES, get_game
from arena.safe_text import clean
from arena.standings.leaderboard import scopes
from arena.store import folders
from arena.store.reader import reading


def show(first: str, league: str | None, pairs: list[str], results: Path) -> None:
    """`first` is a game or, by itself, may be a league."""
    is_a_game = spelling.find(first, [*GAMES.names(), *ALIASES])
    if not league and not is_a_game and spelling.find(first, [folder.name for folder in folders.leagues(results)]):
        _as_played(folders.find(results, first), None, pairs)
    elif league:
        _as_played(folders.find(results, league), get_game(first).id, pairs)
    else:
        game = get_game(first)
        options = game.resolve_options(game_options.typed(pairs))
        out.print(Markdown(game.rules_under(options) if pairs else game.rules_page()))


def _as_played(folder: Path, only: str | None, pairs: list[str]) -> None:
    if pairs:
        raise InputError(f"{folder.name} has its own options. Leave out --option, or the league.")
    with reading(folder) as store:
        setups = list(map(store.setup, scopes(store, only) if only else store.game_ids))
    for setup in setups:
        out.print(f"As {clean(folder.name)} plays it, at {setup.players} seats:\n")
        out.print(Markdown(setup.game.rules_under(setup.options)), "")
