"""Draws a crosstable as a heat map."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from arena.cli.render.leaderboard import heading
from arena.cli.terminal import shortened
from arena.reports.crosstable import MET_BEFORE, MET_BEFORE_MEANING, CrosstableReport, cycle_text, out_of_range_note
from arena.reports.leaderboard import title_of
from arena.stats.crosstable import Crosstable, Pair
from arena.stats.intervals import Estimate

NAME_WIDTH, CELL_WIDTH = 20, 5
LEGEND = "The row's score against the column, in percent.  ~: within noise of 50 (95%)"


def legend(report: CrosstableReport) -> str:
    return f"{LEGEND}\n{MET_BEFORE}: {MET_BEFORE_MEANING}" if any(report.met_before.values()) else LEGEND


def score_cell(score: Estimate | None, has_met_before: bool) -> Text:
    if score is None:
        return Text(f"{MET_BEFORE if has_met_before else '·'} ".rjust(CELL_WIDTH), "dim")
    lead = min(abs(score.value - 0.5), 0.5)  # An adjusted score can lie beyond 0 or 1.
    strong, weak = round(70 + 200 * lead), round(70 - 80 * lead)
    red, blue = (weak, strong) if score.value > 0.5 else (strong, weak)
    text = f"{score.value * 100:z.0f}{'~' if score.could_be_even else ' '}"
    return Text(text.rjust(CELL_WIDTH), f"bright_white on rgb({red},70,{blue})")


def row_labels(bots: list[str]) -> list[Text]:
    """Return a label for each bot, all of the same width."""
    labels = [Text(f"{place:>3} {shortened(bot, NAME_WIDTH)} ") for place, bot in enumerate(bots, 1)]
    width = max(label.cell_len for label in labels)
    for label in labels:
        label.align("left", width)
    return labels


def _draw_grid(table: Crosstable, met_before: set[Pair], bots: list[str], width: int) -> Iterator[RenderableType]:
    """A large field is drawn in several strips of columns."""
    labels = row_labels(bots)
    label_width = labels[0].cell_len
    columns = max((width - label_width) // CELL_WIDTH, 1)
    for start in range(0, len(bots), columns):
        strip = bots[start : start + columns]
        places = "".join(f"{place} ".rjust(CELL_WIDTH) for place in range(start + 1, start + 1 + len(strip)))
        yield Text(" " * label_width + places, "bold")
        for bot, label in zip(bots, labels, strict=True):
            pairs = ((bot, rival) for rival in strip)
            yield Text.assemble(label, *(score_cell(table.scores.get(pair), pair in met_before) for pair in pairs))
    if table.cycle:
        yield cycle_text(table.cycle)


def draw_crosstables(report: CrosstableReport, width: int, top: int | None) -> Group:
    parts: list[RenderableType] = [heading(report.board)]
    for scope in report.board.shown_tables:
        table, bots = report.tables[scope], report.bots(scope, top)
        parts += [Text("\n" + title_of(scope), "bold"), *_draw_grid(table, report.met_before[scope], bots, width)]
        if table.adjusted:
            parts.append(Text(f"\n{title_of(scope)}, with the luck taken out", "bold"))
            parts += _draw_grid(Crosstable(table.adjusted, []), report.met_before[scope], bots, width)
            if note := out_of_range_note(table.adjusted.values()):
                parts.append(Text(note, "dim"))
    return Group(*parts, Text("\n" + legend(report), "dim"))
