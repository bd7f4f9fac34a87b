"""Draws a match between two bots."""

from rich.table import Table
from rich.text import Text

from arena.cli.drawing.faults import show_fault
from arena.cli.drawing.leaderboard import title_of
from arena.cli.terminal import clean, count, new_table, out, percent
from arena.league.versus import Match

BAR_WIDTH = 40


def bars(match: Match) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(max_width=22, no_wrap=True)
    rows = ((match.first, "wins", "green"), ("drawn", "draws", "yellow"), (match.second, "losses", "red"))
    for label, kind, colour in rows:
        share = match.record[kind] / match.record.total()
        bar = Text(("█" * round(share * BAR_WIDTH)).ljust(BAR_WIDTH, "·"), colour)
        grid.add_row(clean(label), bar, f"{match.record[kind]:>6,}", f"{share:>6.1%}")
    return grid


def show_result(match: Match) -> None:
    first, second, margin = clean(match.first), clean(match.second), match.test.margin
    table = new_table("", ">score (95% interval)", ">games")
    for game, tally in match.by_game.items():
        table.add_row(title_of(game), percent(*tally.share()), f"{tally.count:,}")
    if len(match.by_game) > 1:
        table.add_row("Overall", percent(*match.test.pairs.share()), f"{match.record.total():,}")
    out.print(bars(match), "", f"The score of {first}:", table, "", sep="\n")
    for bot, fault in match.first_fault.items():
        out.print(Text(f"{clean(bot)} forfeited {count(match.faults[bot], 'game')}, first by {fault.kind}:", "red"))
        show_fault(fault.told, fault.kind)
    verdicts = {
        "better": f"{first} is better than {second}.",
        "worse": f"{first} is worse than {second}.",
        "level": f"No difference found: neither is likely to score {0.5 + margin:.1%} or more.",
        "undecided": "Undecided: these games are too few to tell.",
    }
    out.print(Text("Interrupted before its verdict." if match.interrupted else verdicts[match.verdict], "bold"))
