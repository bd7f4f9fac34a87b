"""Draws a league's rounds, and its bracket."""

from collections.abc import Iterator
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from arena import wording
from arena.cli.terminal import shortened
from arena.reports.rounds import MatchSummary, RoundsReport
from arena.safe_text import clean

MAX_SLOTS = 32
MIN_NAME_WIDTH = 12
JOINT_WIDTH = 4  # The width of " ─┐ ".


def match_lines(match: MatchSummary, name_width: int) -> Iterator[tuple[Text, str, str, str]]:
    """Yield a line for each bot, with its name, its score, its points, and a note."""
    joints = " " if match.is_bye else "┌" + "│" * (len(match.bots) - 2) + "└"
    for index, bot in enumerate(match.bots):
        name = (shortened(bot or "?", name_width), "bold" if bot and bot == match.winner else "")
        score = wording.score(match.scores[index]) if match.scores else ""
        if match.has_close_lead and index == 0:
            score = f"{score}~"
        elif score:
            score += " "
        points = ""
        if match.points:
            points = f"+{wording.points(match.points[index])} = {wording.points(match.totals[index])}"
        yield Text.assemble((f"{joints[index]} ", "dim"), name), score, points, "" if index else clean(match.note)


def _match_list(matches: list[MatchSummary], width: int) -> Iterator[RenderableType]:
    """Each bot has a line. The rounds share their columns' widths, so that they line up."""
    longest = max((cell_len(clean(bot or "?")) for match in matches for bot in match.bots), default=1)
    name_width, has_points = min(longest, width // 2), any(match.points for match in matches)
    for title, round_matches in groupby(matches, key=lambda match: match.title):
        table = Table(box=None, pad_edge=False, header_style="dim")
        table.add_column(Text(clean(title), "bold not dim"), width=max(name_width + 2, 14), overflow="fold")
        table.add_column("score", min_width=7, justify="right", no_wrap=True)
        table.add_column("points = total" if has_points else "", no_wrap=True)
        table.add_column(style="dim")
        for match in round_matches:
            for line in match_lines(match, name_width):
                table.add_row(*line)
        yield from ("", table)


def _labels(rounds: RoundsReport, first: int, widest: int) -> list[list[str]]:
    """Return each slot's label, from the round `first` on. A name that is shortened shows its seed too."""
    digits = len(str(len(rounds.seeds)))

    def label(bot: str | None, number: int, score: float | None) -> str:
        if not bot:
            return "?" if bot is None else "nobody" if number else " " * digits + " bye"
        ending = "" if score is None else f" {wording.score(score)}"
        name, room = clean(bot), widest - len(ending)
        if number == first or cell_len(name) > room:
            name = f"{rounds.seeds[bot]:>{digits}} {name}"
        return shortened(name, room) + ending

    columns = [
        [label(bot, number, match and match.score_of(bot)) for slots, match in pairs for bot in slots]
        for number, (_, pairs) in enumerate(rounds.bracket[first:], first)
    ]
    is_decided = rounds.progress.state == "finished" or rounds.champion
    return [*columns, [label(rounds.champion or ("" if is_decided else None), len(rounds.bracket), None)]]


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


def _tree(titles: list[str], labels: list[list[str]], widest: int) -> Iterator[Text]:
    widths = [
        min(max(map(cell_len, [title, *column])), widest) for title, column in zip(titles, labels, strict=True)
    ]
    headings = (set_cell_size(shortened(title, size), size) for title, size in zip(titles, widths, strict=True))
    yield Text("\n" + (" " * JOINT_WIDTH).join(headings).rstrip(), "bold")
    for row in range(2 * len(labels[0]) - 1):
        line = Text.assemble(*(_cell(column, row, 2**depth, widths[depth]) for depth, column in enumerate(labels)))
        line.rstrip()
        yield line


def draw_bracket(rounds: RoundsReport, width: int) -> Iterator[RenderableType]:
    """Draw the bracket from the first round that fits the width."""
    for first, (_, pairs) in enumerate(rounds.bracket):
        titles = [*(clean(title) for title, _ in rounds.bracket[first:]), "Champion"]
        widest = (width + JOINT_WIDTH) // len(titles) - JOINT_WIDTH
        if 2 * len(pairs) <= MAX_SLOTS and widest >= MIN_NAME_WIDTH:
            yield from _tree(titles, _labels(rounds, first, widest), widest)
            for match in rounds.matches:
                if match.round > first and match.is_won_by_seed:
                    yield f"{clean(match.title)}: {clean(match.winner)} wins a tied match as the better seed."
            return


def draw_notes(rounds: RoundsReport) -> Iterator[RenderableType]:
    if rounds.disqualified:
        yield f"Disqualified: {', '.join(map(clean, rounds.disqualified))}."
    yield Text(" ".join(rounds.legend()), "dim")


def draw_rounds(rounds: RoundsReport, width: int) -> Iterator[RenderableType]:
    yield from draw_bracket(rounds, width)
    yield from _match_list(rounds.matches, width)
    yield from ("", *draw_notes(rounds))
