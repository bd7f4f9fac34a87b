"""Draws a league's rounds, and its bracket."""

from collections.abc import Iterator
from itertools import groupby

from rich.cells import cell_len
from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from arena import wording
from arena.cli.terminal import shortened
from arena.reports.rounds import Meeting, Rounds
from arena.safe_text import clean

LEGEND = "scores: 1 for a win and a half for a draw.  ~: within noise of a tie (95%)"
MOST_SLOTS = 32
NARROWEST_NAME = 8
JOINT = 4  # The width of " ─┐ ".


def _cells(meeting: Meeting) -> tuple[Text, str, str, str]:
    """The first bot, the score, the others, and a remark."""
    first, *others = (clean(bot or "?") for bot in meeting.bots)
    scores = list(map(wording.score, meeting.scores))
    if len(scores) > 2:
        others, scores = [f"{bot} {score}" for bot, score in zip(others, scores[1:], strict=True)], scores[:1]
    score = ("–".join(scores) or "v") + (" ~" if meeting.within_noise else "  ")
    state = "so far" if scores and not meeting.finished else ""
    remark = ", ".join(filter(None, [state, clean(meeting.remark)]))
    return Text(first, "bold" * bool(meeting.winner)), score, ", ".join(others), remark


def _list(meetings: list[Meeting], width: int) -> Iterator[RenderableType]:
    """The rounds share their columns' widths, so that they line up."""
    rows = [_cells(meeting) for meeting in meetings if len(meeting.bots) > 1]
    name_width = min(max((first.cell_len for first, *_ in rows), default=1), width * 2 // 5)
    score_width = max((len(score) for _, score, *_ in rows), default=1)
    for title, own in groupby(meetings, key=lambda meeting: meeting.title):
        yield Text("\n" + clean(title), "bold")
        table, byes = Table(box=None, show_header=False), []
        table.add_column(width=name_width, overflow="fold")
        table.add_column(width=score_width, justify="right", no_wrap=True)
        table.add_column(overflow="fold")
        table.add_column(style="dim")
        for meeting in own:
            if len(meeting.bots) > 1:
                table.add_row(*_cells(meeting))
            else:
                byes.append(clean(meeting.bots[0] or "?") + f" ({clean(meeting.remark)})" * bool(meeting.remark))
        yield from [table] * bool(table.rows)
        yield from [Padding.indent(f"Bye: {', '.join(byes)}", 1)] * bool(byes)


def _labels(rounds: Rounds, first: int, widest: int) -> list[list[str]]:
    """For each slot, from that column of the bracket. A name that will be cut keeps its seed in every round."""
    close = rounds.close_wins()
    digits = len(str(len(rounds.seeds)))

    def label(bot: str | None, number: int) -> str:
        if not bot:
            return "?" if bot is None else "nobody" if number else " " * digits + " bye"
        name = "~" * ((number, bot) in close) + clean(bot)
        return name if number > first and cell_len(name) <= widest else f"{rounds.seeds[bot]:>{digits}} {name}"

    return [[label(bot, number) for bot in column] for number, column in enumerate(rounds.bracket[first:], first)]


def _cell(column: list[str], row: int, reach: int, width: int) -> Text:
    """`reach` is half the distance between the column's slots. Each lies midway between the two that feed it."""
    slot, offset = divmod(row - (reach - 1), 2 * reach)
    if offset:
        is_within_a_match = slot % 2 == 0 and slot + 1 < len(column)
        stroke = " " if not is_within_a_match else "├" if offset == reach else "│"
        return Text(f"{stroke} ".rjust(width + JOINT), "dim")
    label = Text(shortened(column[slot], width))
    if len(column) == 1:
        return Text(label.plain, "bold")
    return label.append(f" {'─' * (width - label.cell_len + 1)}{'┐┘'[slot % 2]} ", "dim")


def _tree(labels: list[list[str]], widest: int) -> Iterator[Text]:
    widths = [min(max(map(cell_len, column)), widest) for column in labels]
    for row in range(2 * len(labels[0]) - 1):
        line = Text.assemble(*(_cell(column, row, 2**depth, widths[depth]) for depth, column in enumerate(labels)))
        line.rstrip()
        yield line


def _bracket(rounds: Rounds, width: int) -> Iterator[RenderableType]:
    """From the first round that fits."""
    for first, slots in enumerate(rounds.bracket[:-1]):
        widest = (width + JOINT) // (len(rounds.bracket) - first) - JOINT
        if len(slots) <= MOST_SLOTS and widest >= NARROWEST_NAME:
            yield Text(f"\nThe last {len(slots)}", "bold") if first else ""
            yield from _tree(_labels(rounds, first, widest), widest)
            return


def draw(rounds: Rounds, width: int) -> Iterator[RenderableType]:
    yield from _bracket(rounds, width)
    yield from _list(rounds.meetings, width)
    if rounds.disqualified:
        yield f"\nDisqualified: {', '.join(map(clean, rounds.disqualified))}."
    yield Text("\n" + LEGEND, "dim")
