"""`arena rules`: shows the rules of a game, or those that a league plays by."""

from pathlib import Path
from typing import Annotated

from rich.markdown import Markdown

from arena import spelling
from arena.cli import params
from arena.cli.terminal import out
from arena.config import game_options
from arena.errors import InputError
from arena.games import ALIASES
from arena.plugins.games import GAMES, get_game
from arena.safe_text import clean
from arena.standings.building import scopes_for
from arena.store import folders
from arena.store.reader import reading


def command(
    game: params.GameName,
    name: Annotated[str | None, params.league_argument("Show the rules that this league uses.")] = None,
    option: params.GameOptions = None,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """Each rule is marked with its source. Give a league's name in place of GAME to see all its games."""
    is_game = spelling.find_match(game, [*GAMES.names(), *ALIASES])
    if name:
        _show_league_rules(folders.find(results, name), get_game(game).id, option)
    elif not is_game and spelling.find_match(game, [folder.name for folder in folders.leagues(results)]):
        _show_league_rules(folders.find(results, game), None, option)
    else:
        rules = get_game(game)
        options = rules.resolve_options(game_options.parse(option or []))
        out.print(Markdown(rules.rules_under(options) if option else rules.rules_page()))


def _show_league_rules(folder: Path, game: str | None, options: list[str] | None) -> None:
    if options:
        raise InputError(f"{folder.name} has its own options. Leave out --option, or the league.")
    with reading(folder) as store:
        setups = list(map(store.setup, scopes_for(store, game) if game else store.game_ids))
    for setup in setups:
        out.print(f"As {clean(folder.name)} plays it, at {setup.players} seats:\n")
        out.print(Markdown(setup.game.rules_under(setup.options)), "")
