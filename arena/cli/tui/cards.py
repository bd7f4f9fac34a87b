"""Draws any game's table with its cards as cards: in boxes where they fit, and else one line high."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rich.cells import cell_len, chop_cells
from rich.text import Text

from arena.cli.render.board import STYLES
from arena.cli.terminal import shortened
from arena.engine.board import Row, Tile
from arena.safe_text import clean

BACK = "▒"
GAP = 2
WIDEST_MARK = 16

Block = list[Text]
"""Some lines that stay together."""
Size = Callable[[Row, int], Iterator[Block]]


def _width(block: Block) -> int:
    return max(line.cell_len for line in block)


def _side_by_side(blocks: Sequence[Block], gap: int) -> Block:
    lines = [Text() for _ in range(max(map(len, blocks)))]
    start = 0
    for block in blocks:
        for line, part in zip(lines, block, strict=False):
            line.append(" " * (start - line.cell_len)).append(part)
        start += _width(block) + gap
    return lines


def _flow(blocks: Iterable[Block], width: int, gap: int) -> Iterator[Block]:
    """As many abreast as fit."""
    abreast: list[Block] = []
    used = 0
    for block in blocks:
        if abreast and used + _width(block) > width:
            yield _side_by_side(abreast, gap)
            abreast, used = [], 0
        abreast.append(block)
        used += _width(block) + gap
    if abreast:
        yield _side_by_side(abreast, gap)


def _marks(tile: Tile) -> list[str]:
    """For the top, the middle and the foot."""
    marks = (tile.rank, tile.suit if tile.rank else tile.face, tile.badge)
    return [shortened(str(mark), WIDEST_MARK) for mark in marks]


def _style(tile: Tile) -> str:
    return "dim" if tile.faded else STYLES.get(tile.colour, "")


def _box(tile: Tile) -> Block:
    if tile.hidden:
        return [Text("╭──╮"), Text(f"│{BACK * 2}│"), Text("╰──╯")]
    top, middle, foot = marks = _marks(tile)
    inside, style = max(2, *map(cell_len, marks)), _style(tile)
    rank = (top, "" if tile.faded else "bold")
    badge = (foot, f"default {STYLES.get(tile.badge_colour, '')}")
    return [
        Text.assemble("╭", rank, "─" * (inside - cell_len(top)), "╮", style=style),
        Text(f"│{middle}{' ' * (inside - cell_len(middle))}│", style),
        Text.assemble("╰", "─" * (inside - cell_len(foot)), badge, "╯", style=style),
    ]


def _chip(tile: Tile) -> Block:
    if tile.hidden:
        return [Text(BACK * 2)]
    top, middle, foot = _marks(tile)
    face = Text(f"{top}{middle:>{2 - len(top[:2])}}", _style(tile) + " reverse" * (not tile.faded))
    return [face, Text(foot.rjust(face.cell_len), STYLES.get(tile.badge_colour, ""))] if foot else [face]


def _label(*parts: str) -> str:
    return " ".join(clean(" ".join(parts)).split())


def _in_boxes(row: Row, width: int) -> Iterator[Block]:
    label = _label(f"{row.label}, with {row.badge_label}" if row.badge_label else row.label, row.text)
    for line in _flow(map(_box, row.cards), width, 0):
        yield [Text(shortened(label, width), "dim"), *line]


def _as_chips(row: Row, width: int) -> Iterator[Block]:
    labels = [Text(shortened(_label(part), width // 3), "dim") for part in (row.label, row.badge_label)]
    labels = labels if row.badge_label else labels[:1]
    for line in _flow(map(_chip, row.cards), width - _width(labels) - 1, 1):
        yield _side_by_side([labels, line], 1)
    if row.text:
        yield _words(Row("", text=row.text), width)


def _words(row: Row, width: int) -> Block:
    label = _label(row.label)
    lines = [Text(line) for line in chop_cells(_label(label, row.text or "-"), width)]
    lines[0].stylize("dim", 0, len(label))
    return lines


def _seat(title: Text, rows: Sequence[Row], width: int, size: Size) -> list[Text]:
    """The rows that have no cards follow the title."""
    words = [[title], *(_words(row, width) for row in rows if not row.cards)]
    cards = [block for row in rows if row.cards for block in size(row, width)]
    return [line for blocks in (words, cards) for block in _flow(blocks, width, GAP) for line in block]


def table(seats: Sequence[tuple[Text, Sequence[Row]]], width: int, height: int) -> Text:
    """Where there is room, each seat has an equal share of the height, so that it stays put from move to move."""
    for size in (_in_boxes, _as_chips):
        drawn = [_seat(title, rows, width, size) for title, rows in seats]
        if sum(map(len, drawn)) <= height:
            break
    share = min(height // len(seats), 14)
    if max(map(len, drawn)) <= share:
        drawn = [lines + [Text()] * (share - len(lines)) for lines in drawn]
    return Text("\n", no_wrap=True).join(line for lines in drawn for line in lines)
