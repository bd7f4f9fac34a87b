"""Draws a leaderboard, fitted to the width of the terminal."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from arena import advice
from arena.cli.terminal import new_table
from arena.reports import leaderboard as text
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard, LeaderboardRow
from arena.store.reader import NightProgress

MIN_BAR_WIDTH, MAX_BAR_WIDTH, MIN_NAME_WIDTH = 8, 32, 16
GAP = 2
OPTIONAL_COLUMNS = ("W-D-L", "faults")
"""A narrow terminal loses the bar first, and then these columns."""


def heading(board: Leaderboard) -> Text:
    return title_line(board.name, text.format_label(board), board.progress, board.stop_reason, board.earlier_games)


def title_line(
    name: str, league_format: str, progress: NightProgress, stop_reason: str = "", earlier_games: int = 0
) -> Text:
    line = Text.assemble((clean(name), "bold"), f": {clean(league_format)}, ")
    games = text.progress_text(progress, earlier_games)
    if progress.state == "finished":
        return line.append(f"{games}; finished because {clean(stop_reason)}" if stop_reason else games)
    return line.append(progress.state.upper(), "bold yellow").append(f" at {games}")


class TableLayout(NamedTuple):
    """The cells and column widths of one table. `arena browse` uses this too."""

    rows: list[LeaderboardRow]
    cells: list[dict[str, str]]
    """For each row, its numbers by heading."""
    name_width: int
    bar_width: int
    """0 if there is no room for the bar."""

    def headings(self) -> list[str]:
        """A heading that starts with > is aligned to the right."""
        place, rating, *rest = (f">{name}" for name in self.cells[0])
        return [place, "bot", rating, "", *rest] if self.bar_width else [place, "bot", rating, *rest]

    def lines(self, fit_name: Callable[[str], str] = str) -> Iterator[list[Text | str]]:
        for row, cells, bar in zip(self.rows, self.cells, text.skill_bars(self.rows), strict=True):
            place, rating, *rest = cells.values()
            line: list[Text | str] = [place, Text(fit_name(_name(row)), "red" if row.faults else ""), rating]
            if self.bar_width:
                start, centre, end = (min(int(share * self.bar_width), self.bar_width - 1) for share in bar)
                picture = " " * start + "━" * (centre - start) + "●" + "━" * (end - centre)
                line.append(Text(picture.ljust(self.bar_width), "green" if row.rank_low == 1 else "cyan"))
            yield [*line, *rest]

    def to_table(self) -> Table:
        table = new_table(*self.headings())
        table.columns[1].width = self.name_width
        for line in self.lines():
            table.add_row(*line)
        return table


def _name(row: LeaderboardRow) -> str:
    return clean(f"{row.bot} *" if text.has_footnote(row) else row.bot)


def lay_out_table(board: Leaderboard, scope: str, width: int, top: int | None = None) -> TableLayout:
    rows = board.in_order(scope)[:top]
    all_cells = [text.row_cells(board, row) for row in rows]
    widths = {name: GAP + max(cell_len(name), *(len(cells[name]) for cells in all_cells)) for name in all_cells[0]}
    longest_name = max(len("bot"), *(cell_len(_name(row)) for row in rows))
    bar_width = min(width - sum(widths.values()) - longest_name - GAP, MAX_BAR_WIDTH)
    for name in OPTIONAL_COLUMNS:
        if width - sum(widths.values()) < min(longest_name, MIN_NAME_WIDTH):
            del widths[name]
    name_width = min(longest_name, max(width - sum(widths.values()), len("bot")))
    kept = [{name: cells[name] for name in widths} for cells in all_cells]
    return TableLayout(rows, kept, name_width, bar_width if bar_width >= MIN_BAR_WIDTH else 0)


def legend_text(board: Leaderboard, has_bars: bool) -> str:
    legend = text.legend(board)
    return "\n".join(f"{name}: {meaning}" for name, meaning in legend.items() if has_bars or name != "bar")


def draw_leaderboard(board: Leaderboard, width: int, top: int | None = None) -> Group:
    parts: list[RenderableType] = [heading(board)]
    if not board.shown_tables:
        remarks = text.remarks(board) if board.uncounted_games or board.waiting else ()
        return Group(*parts, text.why_empty(board), *remarks)
    layouts = {scope: lay_out_table(board, scope, width, top) for scope in board.shown_tables}
    for scope, layout in layouts.items():
        parts += [Text("\n" + text.title_of(scope), "bold"), layout.to_table()]
        parts += [*text.verdicts(board, scope), *text.footnotes(layout.rows)]
    parts.append(Text("\n" + legend_text(board, any(layout.bar_width for layout in layouts.values())), "dim"))
    parts += text.remarks(board)
    if board.faults:
        show = advice.arena_command("show", board.folder.parent, "BOT", board.name)
        parts += [
            Text(f"\n{text.faults_heading(board)} (`{clean(show)}` has the tracebacks)", "bold"),
            *map(text.fault_counts_text, board.faults),
        ]
    if any(counts.benched for counts in board.faults):
        parts.append("Where a bot is benched, its remaining games are stored as forfeits.")
    return Group(*parts)


def draw_main_table(board: Leaderboard, width: int, height: int, top: int | None) -> Group:
    """Draw only the main table, with as many rows as fit. This is for a screen that cannot scroll."""
    rows = board.tables[board.main_scope]
    shown = min(top or len(rows), max(height - 6, 1))
    table = lay_out_table(board, board.main_scope, width, shown).to_table()
    parts: list[RenderableType] = [heading(board), table, text.verdicts(board, board.main_scope)[-1]]
    if shown < len(rows):
        browse = clean(advice.arena_command("browse", board.folder.parent, board.name))
        parts.append(Text(f"{shown} of {len(rows)} bots. To follow them all: {browse}", "dim"))
    return Group(*parts)
