"""Draws the table of any game as text, for `arena play` and `arena replay`."""

from collections.abc import Iterator, Mapping, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Group
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from arena.engine.board import Board, Row, Tile
from arena.safe_text import clean

STYLES = {"red": "red", "blue": "bright_blue", "green": "green", "yellow": "yellow", "grey": "dim"}
MAX_NAME_WIDTH = 12


def _face(tile: Tile) -> Text:
    return Text("?") if tile.hidden else Text(clean(tile.face), STYLES.get(tile.colour, ""))


def _padded(label: str, width: int, style: str = "") -> Text:
    return Text(clean(label) + " " * (width - cell_len(clean(label))), style)


def _with_badges(row: Row, label_width: int) -> Iterator[Text]:
    """Yield two lines, with each badge under its card."""
    faces = [_face(tile) for tile in row.cards]
    badges = [Text(clean(tile.badge), STYLES.get(tile.badge_colour, "")) for tile in row.cards]
    width = 1 + max(cell.cell_len for cell in [*faces, *badges])
    for cell in [*faces, *badges]:
        cell.align("right", width)
    remark = f"   {clean(row.text)}" if row.text else ""
    yield Text.assemble(_padded(row.label, label_width, "dim"), *faces, remark)
    yield Text.assemble(_padded(row.badge_label, label_width), *badges)


def _lines(rows: Sequence[Row]) -> Iterator[Text]:
    label_width = max((cell_len(clean(label)) for row in rows for label in (row.label, row.badge_label)), default=0)
    for row in rows:
        if any(tile.badge for tile in row.cards):
            yield from _with_badges(row, label_width)
            continue
        parts = [Text(" ").join(map(_face, row.cards)), Text(clean(row.text))]
        label = _padded(row.label, label_width + 2) if label_width else ""
        yield Text.assemble(label, Text("   ").join(part for part in parts if part))


def draw_boards(boards: Mapping[int, Board], names: Sequence[str]) -> Panel:
    """Each seat is drawn from its own board if `boards` has it, and otherwise as the first board sees it."""
    public = next(iter(boards.values()))
    names_fit_beside = max(map(cell_len, names)) <= MAX_NAME_WIDTH
    grid = Table.grid(padding=(0, 2))
    grid.add_column(overflow="fold")
    for seat, name in enumerate(names):
        label, rows = Text(f"{seat} {name}", "bold"), Text("\n").join(_lines(boards.get(seat, public).seats[seat]))
        if names_fit_beside:
            grid.add_row(label, rows)
        else:
            grid.add_row(Group(label, Padding.indent(rows, 2)))
    subtitle = Text(clean(public.caption), "dim") if public.caption else None
    return Panel(grid, box.ROUNDED, subtitle=subtitle, border_style="dim", width=80)
