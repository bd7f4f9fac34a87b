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
from arena.reports.rounds import MatchSummary, RoundsReport
from arena.safe_text import clean

LEGEND = "scores: 1 for a win and a half for a draw.  ~: within noise of a tie (95%)"
MAX_SLOTS = 32
MIN_NAME_WIDTH = 8
JOINT_WIDTH = 4  # The width of " ─┐ ".


def _cells(match: MatchSummary) -> tuple[Text, str, str, str]:
    """Return the first bot, the score, the others, and a remark."""
    first, *others = (clean(bot or "?") for bot in match.bots)
    scores = list(map(wording.score, match.scores))
    if len(scores) > 2:
        others, scores = [f"{bot} {score}" for bot, score in zip(others, scores[1:], strict=True)], scores[:1]
    score = ("–".join(scores) or "v") + (" ~" if match.within_noise else "  ")
    state = "so far" if scores and not match.finished else ""
    remark = ", ".join(filter(None, [state, clean(match.remark)]))
    return Text(first, "bold" if match.winner else ""), score, ", ".join(others), remark


def _match_list(matches: list[MatchSummary], width: int) -> Iterator[RenderableType]:
    """The rounds share their columns' widths, so that they line up."""
    rows = [_cells(match) for match in matches if len(match.bots) > 1]
    name_width = min(max((first.cell_len for first, *_ in rows), default=1), width * 2 // 5)
    score_width = max((len(score) for _, score, *_ in rows), default=1)
    for title, round_matches in groupby(matches, key=lambda match: match.title):
        yield Text("\n" + clean(title), "bold")
        table, byes = Table(box=None, show_header=False), []
        table.add_column(width=name_width, overflow="fold")
        table.add_column(width=score_width, justify="right", no_wrap=True)
        table.add_column(overflow="fold")
        table.add_column(style="dim")
        for match in round_matches:
            if len(match.bots) > 1:
                table.add_row(*_cells(match))
            else:
                name = match.bots[0] or "?"
                byes.append(clean(f"{name} ({match.remark})" if match.remark else name))
        if table.rows:
            yield table
        if byes:
            yield Padding.indent(f"Bye: {', '.join(byes)}", 1)


def _labels(rounds: RoundsReport, first: int, widest: int) -> list[list[str]]:
    """Return each slot's label, from the round `first` on. A name that is shortened shows its seed too."""
    close = rounds.close_wins()
    digits = len(str(len(rounds.seeds)))

    def label(bot: str | None, number: int) -> str:
        if not bot:
            return "?" if bot is None else "nobody" if number else " " * digits + " bye"
        name = clean(f"~{bot}" if (number, bot) in close else bot)
        return name if number > first and cell_len(name) <= widest else f"{rounds.seeds[bot]:>{digits}} {name}"

    return [[label(bot, number) for bot in column] for number, column in enumerate(rounds.bracket[first:], first)]


def _cell(column: list[str], row: int, reach: int, width: int) -> Text:
    """`reach` is half the distance between the column's slots. Each lies midway between the two that feed it."""
    slot, offset = divmod(row - (reach - 1), 2 * reach)
    if offset:
        is_within_a_match = slot % 2 == 0 and slot + 1 < len(column)
        stroke = " " if not is_within_a_match else "├" if offset == reach else "│"
        return Text(f"{stroke} ".rjust(width + JOINT_WIDTH), "dim")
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


def _bracket(rounds: RoundsReport, width: int) -> Iterator[RenderableType]:
    """Draw the bracket from the first round that fits the width."""
    for first, slots in enumerate(rounds.bracket[:-1]):
        widest = (width + JOINT_WIDTH) // (len(rounds.bracket) - first) - JOINT_WIDTH
        if len(slots) <= MAX_SLOTS and widest >= MIN_NAME_WIDTH:
            yield Text(f"\nThe last {len(slots)}", "bold") if first else ""
            yield from _tree(_labels(rounds, first, widest), widest)
            return


def draw_rounds(rounds: RoundsReport, width: int) -> Iterator[RenderableType]:
    yield from _bracket(rounds, width)
    yield from _match_list(rounds.matches, width)
    if rounds.disqualified:
        yield f"\nDisqualified: {', '.join(map(clean, rounds.disqualified))}."
    yield Text("\n" + LEGEND, "dim")
