"""`arena balance`: of stored leagues, or of games that it plays under each option."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.text import Text

from arena import spelling
from arena.analysis.balance import balance
from arena.cli.progress import Ticker
from arena.cli.render import balance as drawing
from arena.cli.render import data
from arena.cli.render.balance import Sheet
from arena.cli.terminal import out, say
from arena.config import entries, game_options
from arena.errors import InputError
from arena.games import DEFAULT_GAMES
from arena.plugins.games import GAMES, game_id, get_game
from arena.reports.profile import versions_of
from arena.reports.words import title_of
from arena.safe_text import clean
from arena.store.reader import reading
from arena.tools.balance import OptionSweep, option_variants
from arena.wording import count
from arena.workers.pool import LocalPool

LEGEND = "Intervals are 95%. A shared first place is split. Forfeits are left out"
MOST_SIDE_BY_SIDE = 2


def _sheets(folder: Path, bots: list[str]) -> dict[str, Sheet]:
    with reading(folder) as store:
        among = {key for bot in bots for key in versions_of(store, bot)} if bots else set(store.names())
        if bots and (barred := among & set(store.disqualified)):
            raise InputError(f"{min(barred)} is disqualified, so its games do not count. Leave it out of --bot.")
        settings, measures = store.settings, balance(store, among - set(store.disqualified))
    options = {game: game_options.flattened(game_options.as_stored(settings, game)) for game in settings.games}
    return {game: Sheet(folder.name, settings.players, options[game], measures.get(game, {})) for game in options}


def of_leagues(leagues: list[Path], only: str | None, bots: list[str], as_json: bool) -> None:
    by_league = [_sheets(folder, bots) for folder in leagues]
    games = sorted({game for sheets in by_league for game, sheet in sheets.items() if sheet.measures})
    if only:
        chosen = spelling.find(only, games) or game_id(only)
        games = [game for game in games if game == chosen]
    _show({game: [sheets[game] for sheets in by_league if game in sheets] for game in games}, as_json)


@dataclass(frozen=True)
class Request:
    game: str | None
    bots: list[str]
    options: list[str]
    vary: list[str]
    combines: bool
    players: int
    deals: int
    seed: int | None
    workers: int | None


def of_new_games(request: Request, as_json: bool) -> None:
    if not request.game:
        raise InputError("a study is of one game. Add --game GAME.")
    game = get_game(request.game)
    variants = option_variants(game, game_options.typed(request.options), request.vary, request.combines)
    setups = [game.setup(request.players, options) for options in variants]
    if len(request.bots) > request.players:
        raise InputError(
            f"{len(request.bots)} bots are too many for {request.players} seats. Give fewer, or --players."
        )
    typed = request.bots or ["tactician" if game.id in DEFAULT_GAMES else "random"]
    bots = [entries.from_argument(bot, say) for bot in typed]
    seed = secrets.randbits(63) if request.seed is None else request.seed
    sheets: list[Sheet] = []
    with LocalPool(request.workers) as pool, Ticker() as ticker:
        player = OptionSweep(bots, request.deals, seed, pool, say)
        for number, setup in enumerate(setups, 1):
            options = game_options.flattened(setup.options)
            name = _named(options, game_options.flattened(variants[0]) if sheets else _defaults(game.id))
            if ticker.is_due():
                ticker.show(line := f"Playing {number} of {len(setups)}: {clean(name)}", line)
            sheets.append(Sheet(name, setup.players, options, player.measures(setup)))
    names = " and ".join(bot.name for bot in bots)
    later = f" Each later variant is {sheets[0].name}, but for what its name says." * (len(sheets) > 1)
    unvaried = " --vary names only what is played already." * (bool(request.vary) and len(sheets) == 1)
    say(f"{count(request.deals, 'deal')}, played by {names}.{later}{unvaried}")
    _show({game.id: sheets}, as_json)


def _defaults(game: str) -> dict[str, Any]:
    rules = GAMES.if_installed(game)
    return game_options.flattened(rules.resolve_options({})) if rules else {}


def _named(options: Mapping[str, Any], usual: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in drawing.changed(options, usual).items()) or "defaults"


def _show(by_game: dict[str, list[Sheet]], as_json: bool) -> None:
    if as_json:
        rows = [
            {"league": sheet.name, "game": game, "measure": drawing.measure_name(game, *key), **estimate._asdict()}
            for game, sheets in by_game.items()
            for sheet in sheets
            for key, estimate in sheet.measures.items()
        ]
        data.write_json(rows)
        return
    for game, sheets in by_game.items():
        has_room = len(sheets) <= MOST_SIDE_BY_SIDE
        table = drawing.side_by_side(game, sheets, _defaults(game)) if has_room else drawing.in_rows(game, sheets)
        out.print(Text(title_of(game), "bold"), table, "")
    out.print(Text(LEGEND, "dim") if by_game else "There is no such game without a forfeit.")
