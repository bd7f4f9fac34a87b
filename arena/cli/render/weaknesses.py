"""Draws where a bot's own play has cost it."""

import re

from arena.analysis.weaknesses import Weaknesses
from arena.cli.terminal import new_table, out
from arena.safe_text import clean
from arena.wording import count, points

MOST_SHOWN = 3
WIDE = 76
"""In fewer columns, the table of habits has less."""


def show_weaknesses(found: Weaknesses) -> None:
    if found.losses:
        among = "its one loss" if len(found.losses) == 1 else f"its latest {len(found.losses):,} losses"
        out.print(f"\nLeast to blame on luck, of {among} that had no forfeit:")
        table = new_table(">game", "lost to", ">its luck, in points")
        for loss in found.losses[:MOST_SHOWN]:
            table.add_row(str(loss.game), clean(loss.winner), points(loss.luck))
        out.print(table)
    if found.habits:
        out.print(f"\nWhere it gives up most, by kind of move, in its latest {count(found.games, 'game')}:")
        is_wide = out.width >= WIDE
        table = new_table("played", "better", *[">times a game"] * is_wide, ">points a game", ">the worst")
        for played, better, times, cost, (game, decision) in found.habits[:MOST_SHOWN]:
            kinds = _in_words(played), "another" if better == played else _in_words(better)
            worst = f"game {game}, decision {decision}" if is_wide else f"game {game}"
            table.add_row(*kinds, *[f"{times:.1f}"] * is_wide, f"{cost * 100:.1f}", worst)
        out.print(table)


def _in_words(name_of_a_class: str) -> str:
    return clean(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name_of_a_class).lower())
