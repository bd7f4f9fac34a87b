"""Draws how one game behaves, in one league or in several side by side."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.table import Table

from arena.cli.terminal import clean, new_table, percent
from arena.league.reports.balance import ENDINGS, PER_GAME, SHARED, WINS
from arena.plugins.games import GAMES
from arena.stats.intervals import Estimate
from arena.store.settings import Settings

LABELS = {WINS: "{} wins", ENDINGS: "games {}", PER_GAME: "{} a game"}


class Sheet(NamedTuple):
    league: str
    settings: Settings
    measures: Mapping[str, Mapping[tuple[str, str], Estimate]]
    """By game, then by group and label."""


def measure_name(game: str, group: str, label: str) -> str:
    if group == ENDINGS and (rules := GAMES.if_installed(game)):
        label = rules.shared_ending
    return LABELS[group].format(label)


def _cell(group: str, estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    digits = 1 if estimate.value >= 10 else 2
    plain = "{0:.{3}f} ({1:.{3}f}–{2:.{3}f})".format(*estimate[:3], digits)
    return plain if group == PER_GAME else percent(*estimate)


def draw(game: str, sheets: Sequence[Sheet]) -> Table:
    columns = [sheet.measures.get(game, {}) for sheet in sheets]
    options = [sheet.settings.games.get(game, {}).get("options", {}) for sheet in sheets]
    table = new_table("", *(f">{clean(sheet.league)}" for sheet in sheets))
    for column in table.columns[1:]:
        column.no_wrap = False
    table.add_row("games", *(f"{own[ENDINGS, SHARED].size:,}" if own else "0" for own in columns))
    table.add_row("players", *(str(sheet.settings.players) for sheet in sheets))
    for name in dict.fromkeys(name for own in options for name in own):
        table.add_row(name, *(str(own.get(name, "")) for own in options))
    table.add_section()
    for group, label in dict.fromkeys(key for own in sorted(columns, key=len, reverse=True) for key in own):
        cells = (_cell(group, own.get((group, label))) for own in columns)
        table.add_row(clean(measure_name(game, group, label)), *cells)
    return table
