"""The widgets that several pages share."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.console import Console, Group, RenderableType
from rich.style import Style
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import DataTable, Static

LEVELS = "▁▂▃▄▅▆▇█"

Line = tuple[str, Sequence[Text | str]]
"""A row of a Listing: its key, and its cells."""


class Listing(DataTable[Text]):
    """A table with a cursor. A heading that starts with > marks a column that is aligned to the right."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select_cursor", "open"),
        Binding("home", "scroll_top", show=False),
        Binding("end", "scroll_bottom", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(cursor_type="row")
        self._headings: Sequence[str] = ()

    @property
    def available_width(self) -> int:
        """The width that is available for the cells and the gaps between them."""
        return self.app.size.width - 3

    @property
    def chosen(self) -> str | None:
        return self.ordered_rows[self.cursor_row].key.value if self.row_count else None

    def fill(self, headings: Sequence[str], lines: Iterable[Line], keeps_position: bool = True) -> None:
        chosen, scrolled = (self.chosen, self.scroll_y) if keeps_position else (None, 0)
        self.clear(columns=True)
        self._headings = headings
        self.add_columns(*self._align(heading.removeprefix(">") for heading in headings))
        self.extend(lines)
        self.scroll_target_y = self.scroll_y = scrolled
        if chosen is not None and chosen in self.rows:
            self.move_cursor(row=self.get_row_index(chosen))

    def extend(self, lines: Iterable[Line]) -> None:
        for key, cells in lines:
            self.add_row(*self._align(cells), key=key)

    def _align(self, cells: Iterable[Text | str]) -> list[Text]:
        texts = [Text(cell) if isinstance(cell, str) else cell for cell in cells]
        for text, heading in zip(texts, self._headings, strict=True):
            text.justify = "right" if heading.startswith(">") else "left"
        return texts


class Tabs(Static):
    """A line of choices. A click calls the screen's `action_tab` with the number of one."""

    def __init__(self) -> None:
        super().__init__(classes="line")
        self.auto_links = False

    def show(self, labels: Sequence[str], chosen: int) -> None:
        styles = (Style(reverse=tab == chosen, meta={"@click": f"screen.tab({tab})"}) for tab in range(len(labels)))
        self.update(Text.assemble(*((f" {label} ", style) for label, style in zip(labels, styles, strict=True))))


def render_to_text(parts: Iterable[RenderableType], width: int) -> Text:
    """Render rich objects into one Text, as a plain command would print them."""
    console = Console(width=width, markup=False, emoji=False, highlight=False)
    text = Text.assemble(*((segment.text, segment.style or "") for segment in console.render(Group(*parts))))
    text.rstrip()
    return text


def sparkline(values: Sequence[float], width: int, low: float, high: float) -> str:
    chosen = (values[round(column * (len(values) - 1) / max(width - 1, 1))] for column in range(width))
    return "".join(LEVELS[round((value - low) / (high - low or 1) * (len(LEVELS) - 1))] for value in chosen)
