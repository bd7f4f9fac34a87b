"""Draws a leaderboard."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from arena import advice
from arena.cli.terminal import new_table
from arena.reports import words
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard, Row
from arena.store.reader import Progress

NARROWEST_BAR, WIDEST_BAR, NARROWEST_NAME = 8, 32, 16
GAP = 2
LEAST_NEEDED = ("W-D-L", "faults")
"""The columns that a narrow terminal loses, after the bar."""


def heading(board: Leaderboard) -> Text:
    return title_line(board.name, words.form_of(board), board.progress, board.ending)


def title_line(name: str, form: str, progress: Progress, ending: str = "") -> Text:
    text = Text.assemble((clean(name), "bold"), f": {clean(form)}, ")
    if progress.state == "finished":
        return text.append(words.extent(progress) + (f"; stopped since {clean(ending)}" if ending else ""))
    return text.append(progress.state.upper(), "bold yellow").append(f" at {words.extent(progress)}")


class Layout(NamedTuple):
    """One table's cells, fitted to a width. The bar goes before any name is broken."""

    rows: list[Row]
    numbers: list[dict[str, str]]
    """For each row, by heading."""
    name_width: int
    bar_width: int
    """0 where it has no room."""

    def headings(self) -> list[str]:
        """Those over numbers start with >."""
        place, rating, *rest = (f">{name}" for name in self.numbers[0])
        return [place, "bot", rating, *[""] * bool(self.bar_width), *rest]

    def bars(self) -> Iterator[Text]:
        for row, shares in zip(self.rows, words.bars(self.rows), strict=True):
            start, centre, end = (min(int(share * self.bar_width), self.bar_width - 1) for share in shares)
            colour = "green" if row["rank_low"] == 1 else "cyan"
            yield Text(" " * start + "━" * (centre - start) + "●" + "━" * (end - centre), colour)


def name_of(row: Row) -> str:
    return clean(row["bot"]) + " *" * words.is_marked(row)


def lay_out(board: Leaderboard, scope: str, width: int, top: int | None = None) -> Layout:
    rows = board.in_order(scope)[:top]
    numbers = [words.cells(board, scope, row) for row in rows]
    widths = {name: GAP + max(cell_len(name), *(len(cells[name]) for cells in numbers)) for name in numbers[0]}
    longest = max(len("bot"), *(cell_len(name_of(row)) for row in rows))
    bar_width = min(width - sum(widths.values()) - longest - GAP, WIDEST_BAR)
    for name in LEAST_NEEDED:
        if width - sum(widths.values()) < min(longest, NARROWEST_NAME):
            del widths[name]
    name_width = min(longest, max(width - sum(widths.values()), len("bot")))
    kept = [{name: cells[name] for name in widths} for cells in numbers]
    return Layout(rows, kept, name_width, bar_width if bar_width >= NARROWEST_BAR else 0)


def _table(layout: Layout) -> Table:
    table, has_bars = new_table(*layout.headings()), bool(layout.bar_width)
    table.columns[1].width = layout.name_width
    for row, cells, bar in zip(layout.rows, layout.numbers, layout.bars(), strict=True):
        place, rating, *rest = cells.values()
        table.add_row(place, Text(name_of(row), "red" if row["faults"] else ""), rating, *[bar] * has_bars, *rest)
    return table


def legend(board: Leaderboard, has_bars: bool) -> str:
    text = f"rating: mu − 3 sigma.  {'bar: mu ± 3 sigma.  ' * has_bars}ranks: 95% range"
    if board.night:
        movement = ".  move: since the night before, where it is more than noise" * ("moved" in board.rows[0])
        text += f"\nv: version{movement}\nW-D-L, faults: that version's, over all its nights"
    else:
        text += ", resampling deals"
    own = ".  ".join(clean(f"{column.heading}: {column.meaning}") for column in board.columns)
    return f"{text}\n{own}" if own else text


def _parts(board: Leaderboard, width: int, top: int | None) -> Iterator[RenderableType]:
    yield heading(board)
    if not board.shown:
        yield words.why_empty(board)
        yield from words.remarks(board) if board.uncounted or board.waiting else ()
        return
    layouts = {scope: lay_out(board, scope, width, top) for scope in board.shown}
    for scope, layout in layouts.items():
        yield Text("\n" + words.title_of(scope), "bold")
        yield _table(layout)
        yield from words.verdicts(board, scope)
        yield from map(words.marked, filter(words.is_marked, layout.rows))
    yield Text("\n" + legend(board, any(layout.bar_width for layout in layouts.values())), "dim")
    yield from words.remarks(board)
    if board.misconduct:
        show = advice.command("show", board.folder.parent, "BOT", board.name)
        yield Text(f"\nFaults (`{clean(show)}` has the tracebacks)", "bold")
        yield from map(words.faults, board.misconduct)
    if any(bot.benched for bot in board.misconduct):
        yield "Where a bot is benched, its remaining games are stored as forfeits."


def draw(board: Leaderboard, width: int, top: int | None = None) -> Group:
    return Group(*_parts(board, width, top))


def at_a_glance(board: Leaderboard, width: int, height: int, top: int | None) -> Group:
    """For a screen that is redrawn, and so cannot scroll: the main table, with as many rows as fit."""
    rows = board.tables[board.main]
    shown = min(top or len(rows), max(height - 6, 1))
    layout = lay_out(board, board.main, width, shown)
    parts: list[RenderableType] = [heading(board), _table(layout), *list(words.verdicts(board, board.main))[-1:]]
    if shown < len(rows):
        browse = clean(advice.command("browse", board.folder.parent, board.name))
        parts.append(Text(f"{shown} of {len(rows)} bots. To follow them all: {browse}", "dim"))
    return Group(*parts)
