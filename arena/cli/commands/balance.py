"""`arena balance`."""

from pathlib import Path
from typing import Any

from rich.text import Text

from arena.cli import formats
from arena.cli.drawing.leaderboard import title_of
from arena.cli.terminal import clean, new_table, out, percent
from arena.games import GAMES, game_id
from arena.league.balance import ENDINGS, PER_GAME, WINS, balance
from arena.league.profile import entrant
from arena.stats.intervals import Estimate
from arena.store.reader import reading

LABELS = {WINS: "{} wins", ENDINGS: "games {}", PER_GAME: "{} a game"}


def _cell(group: str, estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    digits = 1 if estimate.value >= 10 else 2
    plain = "{0:.{3}f} ({1:.{3}f}–{2:.{3}f})".format(*estimate[:3], digits)
    return plain if group == PER_GAME else percent(*estimate)


def show(leagues: list[Path], only: str | None, bots: list[str], as_json: bool) -> None:
    games = [game_id(only)] if only else list(GAMES)
    sheets, terms = [], []
    for folder in leagues:
        with reading(folder) as store:
            among = {entrant(store, bot) for bot in bots} or {found.name for found in store.entrants()}
            sheets.append(balance(store.games(), among))
            terms.append(store.terms)
    if as_json:
        rows: list[dict[str, Any]] = [
            {
                "league": folder.name,
                "game": game,
                "measure": LABELS[group].format(label),
                **estimate._asdict(),
            }
            for folder, sheet in zip(leagues, sheets, strict=True)
            for game in games
            for (group, label), estimate in sheet.get(game, {}).items()
        ]
        formats.write_json(rows)
        return
    played = [game for game in games if any(game in sheet for sheet in sheets)]
    for game in played:
        columns = [sheet.get(game, {}) for sheet in sheets]
        options = [own["games"].get(game, {}).get("options", {}) for own in terms]
        table = new_table("", *[""] * len(leagues))
        for column, folder in zip(table.columns[1:], leagues, strict=True):
            column.header, column.justify = clean(folder.name), "right"
        table.add_row("games", *(f"{own[ENDINGS, 'capped'].size:,}" if own else "0" for own in columns))
        table.add_row("players", *(str(own["players"]) for own in terms))
        for name in {name: 1 for own in options for name in own}:
            table.add_row(name, *(str(own.get(name, "")) for own in options))
        table.add_section()
        for group, label in {key: 1 for own in sorted(columns, key=len, reverse=True) for key in own}:
            table.add_row(LABELS[group].format(label), *(_cell(group, own.get((group, label))) for own in columns))
        out.print(Text(title_of(game), "bold"), table, "")
    note = "In brackets: 95% intervals. A shared first place is split. Forfeits are left out"
    out.print(Text(note, "dim") if played else "There is no such game without a forfeit.")
