"""Draws how one game behaves, in a league or two side by side, or in many with a row each."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rich.table import Table

from arena.analysis.balance import ENDINGS, PER_GAME, SHARED, WINS, Measures
from arena.cli.terminal import new_table
from arena.plugins.games import GAMES
from arena.safe_text import clean
from arena.stats.intervals import Estimate
from arena.wording import percent

LABELS = {WINS: "{} wins", ENDINGS: "games {}", PER_GAME: "{} a game"}


class Sheet(NamedTuple):
    """Of one game, in a league or under some options."""

    name: str
    players: int
    options: Mapping[str, Any]
    """Flattened."""
    measures: Measures


def _label(game: str, group: str, label: str) -> str:
    return rules.shared_ending if group == ENDINGS and (rules := GAMES.if_installed(game)) else label


def measure_name(game: str, group: str, label: str) -> str:
    return LABELS[group].format(_label(game, group, label))


def _cell(group: str, estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    digits = 1 if estimate.value >= 10 else 2
    plain = "{0:.{3}f} ({1:.{3}f}–{2:.{3}f})".format(*estimate[:3], digits)
    return plain if group == PER_GAME else percent(*estimate)


def _keys(sheets: Sequence[Sheet]) -> list[tuple[str, str]]:
    fullest_first = sorted((sheet.measures for sheet in sheets), key=len, reverse=True)
    return list(dict.fromkeys(key for measures in fullest_first for key in measures))


def side_by_side(game: str, sheets: Sequence[Sheet], defaults: Mapping[str, Any]) -> Table:
    """Every measure. Of the options, only those that some sheet has changed."""
    table = new_table("", *(f">{clean(sheet.name)}" for sheet in sheets))
    for column in table.columns[1:]:
        column.no_wrap = False
    table.add_row("games", *(f"{own.measures[ENDINGS, SHARED].size:,}" if own.measures else "0" for own in sheets))
    table.add_row("players", *(str(sheet.players) for sheet in sheets))
    for name in dict.fromkeys(name for sheet in sheets for name in changed(sheet.options, defaults)):
        table.add_row(clean(name), *(clean(sheet.options.get(name, "")) for sheet in sheets))
    table.add_section()
    for group, label in _keys(sheets):
        cells = (_cell(group, sheet.measures.get((group, label))) for sheet in sheets)
        table.add_row(clean(measure_name(game, group, label)), *cells)
    return table


def changed(options: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if usual.get(name) != value}


def in_rows(game: str, sheets: Sequence[Sheet]) -> Table:
    """A row for each: who wins, how long it lasts, and how often nobody does."""
    keys = _keys(sheets)
    wins = [key for key in keys if key[0] == WINS and (key[1] == "seat 0" or not key[1].startswith("seat "))]
    decisions, *own_figures = [key for key in keys if key[0] == PER_GAME]
    shown = [*wins, (own_figures or [decisions])[0], (ENDINGS, SHARED)]
    table = new_table("", *(f">{clean(_label(game, *key))}" for key in shown))
    sizes_differ = len({sheet.players for sheet in sheets}) > 1
    for sheet in sheets:
        table.add_row(
            clean(sheet.name) + f" ({sheet.players} seats)" * sizes_differ,
            *(_brief(key[0], sheet.measures.get(key)) for key in shown),
        )
    table.add_section()
    margins = (max(_margin(sheet.measures.get(key)) for sheet in sheets) for key in shown)
    table.add_row("± at most", *map(_number, (group for group, _ in shown), margins), style="dim")
    return table


def _brief(group: str, estimate: Estimate | None) -> str:
    return _number(group, estimate.value) if estimate else ""


def _number(group: str, value: float) -> str:
    return f"{value:.1f}" if group == PER_GAME else f"{value:.1%}"


def _margin(estimate: Estimate | None) -> float:
    return max(estimate.high - estimate.value, estimate.value - estimate.low) if estimate else 0
