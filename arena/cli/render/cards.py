"""Draws the table of any game. Cards are boxes if there is room, and otherwise one line high."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from rich.cells import cell_len, chop_cells
from rich.text import Text

from arena.cli.terminal import shortened
from arena.engine.board import Board, Row, Tile
from arena.safe_text import clean

STYLES = {"red": "red", "blue": "bright_blue", "green": "green", "yellow": "yellow", "grey": "dim"}
BACK = "▒"
GAP = 2
MAX_MARK_WIDTH = 16

TextBlock = list[Text]
"""Some lines that stay together."""
RowDrawer = Callable[[Row, int], Iterator[TextBlock]]


def _width(block: TextBlock) -> int:
    return max(line.cell_len for line in block)


def _side_by_side(blocks: Sequence[TextBlock], gap: int) -> TextBlock:
    lines = [Text() for _ in range(max(map(len, blocks)))]
    start = 0
    for block in blocks:
        for line, part in zip(lines, block, strict=False):
            line.append(" " * (start - line.cell_len)).append(part)
        start += _width(block) + gap
    return lines


def _flow(blocks: Iterable[TextBlock], width: int, gap: int) -> Iterator[TextBlock]:
    """Put as many blocks on each line as fit."""
    line: list[TextBlock] = []
    used = 0
    for block in blocks:
        if line and used + _width(block) > width:
            yield _side_by_side(line, gap)
            line, used = [], 0
        line.append(block)
        used += _width(block) + gap
    if line:
        yield _side_by_side(line, gap)


def _marks(tile: Tile) -> list[str]:
    """Return the text for the card's top, middle and bottom."""
    marks = (tile.rank, tile.suit if tile.rank else tile.face, tile.badge)
    return [shortened(str(mark), MAX_MARK_WIDTH) for mark in marks]


def _style(tile: Tile) -> str:
    return "dim" if tile.faded else STYLES.get(tile.colour, "")


def _box(tile: Tile) -> TextBlock:
    if tile.hidden:
        return [Text("╭──╮"), Text(f"│{BACK * 2}│"), Text("╰──╯")]
    top, middle, bottom = marks = _marks(tile)
    inside, style = max(2, *map(cell_len, marks)), _style(tile)
    rank = (top, "" if tile.faded else "bold")
    badge = (bottom, f"default {STYLES.get(tile.badge_colour, '')}")
    return [
        Text.assemble("╭", rank, "─" * (inside - cell_len(top)), "╮", style=style),
        Text(f"│{middle}{' ' * (inside - cell_len(middle))}│", style),
        Text.assemble("╰", "─" * (inside - cell_len(bottom)), badge, "╯", style=style),
    ]


def _small_card(tile: Tile) -> TextBlock:
    if tile.hidden:
        return [Text(BACK * 2)]
    top, middle, bottom = _marks(tile)
    gap = " " if len(top) > 2 else ""
    face = Text(f"{top}{gap}{middle:>{2 - len(top[:2])}}", "dim" if tile.faded else f"{_style(tile)} reverse")
    return [face, Text(bottom.rjust(face.cell_len), STYLES.get(tile.badge_colour, ""))] if bottom else [face]


def _label(*parts: str) -> str:
    return " ".join(clean(" ".join(parts)).split())


def as_boxes(row: Row, width: int) -> Iterator[TextBlock]:
    label = _label(f"{row.label}, with {row.badge_label}" if row.badge_label else row.label, row.text)
    for line in _flow(map(_box, row.cards), width, 0):
        yield [Text(shortened(label, width), "dim"), *line]


def _named_card(tile: Tile) -> TextBlock:
    """Draw the card as moves name it, such as `red-7`."""
    if tile.hidden:
        return [Text("?")]
    name = Text(clean(tile.face), _style(tile))
    badge = Text(clean(tile.badge).rjust(name.cell_len), STYLES.get(tile.badge_colour, ""))
    return [name, badge] if tile.badge else [name]


def as_text(row: Row, width: int, draw_card: Callable[[Tile], TextBlock] = _named_card) -> Iterator[TextBlock]:
    labels = [Text(shortened(_label(part), width // 3), "dim") for part in (row.label, row.badge_label)]
    labels = labels if row.badge_label else labels[:1]
    for line in _flow(map(draw_card, row.cards), width - _width(labels) - 1, 1):
        yield _side_by_side([labels, line], 1)
    if row.text:
        yield _text_row(Row("", text=row.text), width)


def _text_row(row: Row, width: int) -> TextBlock:
    label = _label(row.label)
    lines = [Text(line) for line in chop_cells(_label(label, row.text or "-"), width)]
    lines[0].stylize("dim", 0, len(label))
    return lines


def caption(board: Board) -> str:
    has_piles = any(row.pile for rows in board.seats for row in rows)
    return clean(f"{board.caption}; top cards on the right" if has_piles else board.caption)


def draw_seat(title: Text, rows: Sequence[Row], width: int, draw_row: RowDrawer) -> list[Text]:
    """The rows that have no cards follow the title."""
    words = [[title], *(_text_row(row, width) for row in rows if not row.cards)]
    cards = [block for row in rows if row.cards for block in draw_row(row, width)]
    return [line for blocks in (words, cards) for block in _flow(blocks, width, GAP) for line in block]


def draw_table(seats: Sequence[tuple[Text, Sequence[Row]]], width: int, height: int) -> Text:
    """If there is room, each seat has an equal share of the height, so that it does not move between frames."""
    for draw_row in (as_boxes, partial(as_text, draw_card=_small_card)):
        drawn = [draw_seat(title, rows, width, draw_row) for title, rows in seats]
        if sum(map(len, drawn)) <= height:
            break
    share = min(height // len(seats), 14)
    if max(map(len, drawn)) <= share:
        drawn = [lines + [Text()] * (share - len(lines)) for lines in drawn]
    return Text("\n", no_wrap=True).join(line for lines in drawn for line in lines)
