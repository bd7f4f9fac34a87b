"""Draws the measures of `arena balance`: side by side for one or two variants, and as rows for more."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.table import Table

from arena.analysis.balance import ENDINGS, PER_GAME, SHARED, WINS
from arena.cli.terminal import new_table
from arena.plugins.games import GAMES
from arena.safe_text import clean
from arena.stats.intervals import Estimate
from arena.tools.balance import BalanceColumn
from arena.wording import percent

LABELS = {WINS: "{} wins", ENDINGS: "games {}", PER_GAME: "{} a game"}


def _label(game: str, group: str, label: str) -> str:
    return rules.shared_ending if group == ENDINGS and (rules := GAMES.get_if_installed(game)) else label


def measure_name(game: str, group: str, label: str) -> str:
    return LABELS[group].format(_label(game, group, label))


def _cell(group: str, estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    digits = 1 if estimate.value >= 10 else 2
    plain = "{0:.{3}f} ({1:.{3}f}–{2:.{3}f})".format(*estimate[:3], digits)
    return plain if group == PER_GAME else percent(*estimate)


def _keys(variants: Sequence[BalanceColumn]) -> list[tuple[str, str]]:
    fullest_first = sorted((variant.measures for variant in variants), key=len, reverse=True)
    return list(dict.fromkeys(key for measures in fullest_first for key in measures))


def side_by_side(game: str, variants: Sequence[BalanceColumn], defaults: Mapping[str, Any]) -> Table:
    """Show every measure, and the options that differ from their defaults."""
    table = new_table("", *(f">{clean(variant.name)}" for variant in variants))
    for column in table.columns[1:]:
        column.no_wrap = False
    table.add_row(
        "games",
        *(f"{variant.measures[ENDINGS, SHARED].size:,}" if variant.measures else "0" for variant in variants),
    )
    table.add_row("players", *(str(variant.players) for variant in variants))
    for name in dict.fromkeys(name for variant in variants for name in changed_options(variant.options, defaults)):
        table.add_row(clean(name), *(clean(variant.options.get(name, "")) for variant in variants))
    table.add_section()
    for group, label in _keys(variants):
        cells = (_cell(group, variant.measures.get((group, label))) for variant in variants)
        table.add_row(clean(measure_name(game, group, label)), *cells)
    return table


def changed_options(options: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if usual.get(name) != value}


def one_row_each(game: str, variants: Sequence[BalanceColumn]) -> Table:
    """Show only who wins, how long a game lasts, and how often first place is shared."""
    keys = _keys(variants)
    wins = [key for key in keys if key[0] == WINS and (key[1] == "seat 0" or not key[1].startswith("seat "))]
    decisions, *game_figures = [key for key in keys if key[0] == PER_GAME]
    shown = [*wins, (game_figures or [decisions])[0], (ENDINGS, SHARED)]
    table = new_table("", *(f">{clean(_label(game, *key))}" for key in shown))
    sizes_differ = len({variant.players for variant in variants}) > 1
    for variant in variants:
        table.add_row(
            clean(f"{variant.name} ({variant.players} seats)" if sizes_differ else variant.name),
            *(_brief(key[0], variant.measures.get(key)) for key in shown),
        )
    table.add_section()
    margins = (max(_margin(variant.measures.get(key)) for variant in variants) for key in shown)
    table.add_row("± at most", *map(_number, (group for group, _ in shown), margins), style="dim")
    return table


def _brief(group: str, estimate: Estimate | None) -> str:
    return _number(group, estimate.value) if estimate else ""


def _number(group: str, value: float) -> str:
    return f"{value:.1f}" if group == PER_GAME else f"{value:.1%}"


def _margin(estimate: Estimate | None) -> float:
    return max(estimate.high - estimate.value, estimate.value - estimate.low) if estimate else 0
