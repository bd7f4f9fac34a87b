"""Draws where a bot's own play has cost it."""

from arena.cli.terminal import clean, count, new_table, out, points
from arena.league.reports.weaknesses import Weaknesses

MOST_SHOWN = 3


def show_weaknesses(found: Weaknesses) -> None:
    if found.losses:
        among = "Its one loss" if len(found.losses) == 1 else f"Of its latest {len(found.losses):,} losses"
        out.print(f"\n{among}, least a matter of luck (in points of winning chance):")
        table = new_table(">game", "lost to", ">its luck")
        for loss in found.losses[:MOST_SHOWN]:
            table.add_row(str(loss.game), clean(loss.winner), points(loss.luck))
        out.print(table)
    if found.habits:
        out.print(f"\nWhere it gives up most, in its latest {count(found.games, 'game')}:")
        table = new_table("it played", "better", ">times a game", ">points a game", ">worst: game", ">decision")
        for played, better, times, cost, worst in found.habits[:MOST_SHOWN]:
            other = f"another {better}" if better == played else better
            table.add_row(clean(played), clean(other), f"{times:.1f}", f"{cost * 100:.1f}", *map(str, worst))
        out.print(table)
