"""`arena balance`."""

from pathlib import Path

from rich.text import Text

from arena import spelling
from arena.cli import writing
from arena.cli.drawing.balance import Sheet, draw, measure_name
from arena.cli.drawing.leaderboard import title_of
from arena.cli.terminal import out
from arena.errors import InputError
from arena.league.reports.balance import balance
from arena.league.reports.profile import versions_of
from arena.plugins.games import game_id
from arena.store.reader import reading

LEGEND = "In brackets: 95% intervals. A shared first place is split. Forfeits are left out"


def _sheet(folder: Path, bots: list[str]) -> Sheet:
    with reading(folder) as store:
        among = {key for bot in bots for key in versions_of(store, bot)} if bots else set(store.names())
        if bots and (barred := among & set(store.disqualified)):
            raise InputError(f"{min(barred)} is disqualified, so its games do not count. Leave it out of --bot.")
        return Sheet(folder.name, store.settings, balance(store, among - set(store.disqualified)))


def show(leagues: list[Path], only: str | None, bots: list[str], as_json: bool) -> None:
    sheets = [_sheet(folder, bots) for folder in leagues]
    games = sorted({game for sheet in sheets for game in sheet.measures})
    if only:
        chosen = spelling.find(only, games) or game_id(only)
        games = [game for game in games if game == chosen]
    if as_json:
        rows = [
            {"league": sheet.league, "game": game, "measure": measure_name(game, *key), **estimate._asdict()}
            for sheet in sheets
            for game in games
            for key, estimate in sheet.measures.get(game, {}).items()
        ]
        writing.write_json(rows)
        return
    for game in games:
        out.print(Text(title_of(game), "bold"), draw(game, sheets), "")
    out.print(Text(LEGEND, "dim") if games else "There is no such game without a forfeit.")
