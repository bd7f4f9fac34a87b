"""`arena leaderboard`: once in any format, or again and again."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rich.console import Group, RenderableType
from rich.live import Live
from rich.text import Text

from arena.cli import writing
from arena.cli.drawing import crosstable as heat_map
from arena.cli.drawing import leaderboard as drawing
from arena.cli.terminal import out, say
from arena.league.reports import night_table
from arena.league.reports.board import COLUMNS, Leaderboard, add_movement
from arena.league.reports.leaderboard import leaderboard
from arena.stats.crosstable import Crosstable, crosstable
from arena.store.reader import reading

CROSS_COLUMNS = ("game", "bot", "opponent", "score", "low", "high", "deals", "within_noise")
CROSS_LEGEND = "The row's score against the column, in percent.  ~: within noise of 50 (95%)"


@dataclass(frozen=True)
class Request:
    folder: Path
    game: str | None
    crosstable: bool
    earlier: Path | None
    top: int | None
    rerate: bool
    night: int | None
    all_versions: bool


def _earlier(request: Request) -> Leaderboard | None:
    if not request.earlier:
        return None
    with reading(request.earlier) as store:
        return leaderboard(store, rerate=request.rerate)


def _read(request: Request, earlier: Leaderboard | None) -> tuple[Leaderboard, dict[str, Crosstable]]:
    with reading(request.folder) as store:
        if request.crosstable:
            store.insist_that_it_is_whole("--crosstable")
        if store.night() or request.night or request.all_versions:
            board = night_table.chosen(store, request.night, request.game, request.all_versions)
            outcomes = night_table.games_among(store, board) if request.crosstable else None
        else:
            outcomes = store.counted()
            board = leaderboard(store, request.game, outcomes, request.rerate)
    if earlier:
        add_movement(board, earlier)
    if not request.crosstable or outcomes is None:
        return board, {}
    return board, {scope: crosstable(outcomes.of(scope)) for scope, rows in board.tables.items() if rows}


def _crosstables(board: Leaderboard, crossed: dict[str, Crosstable], top: int | None) -> Iterator[RenderableType]:
    yield drawing.heading(board)
    for scope, table in crossed.items():
        yield Text("\n" + drawing.title_of(scope), "bold")
        yield from heat_map.draw(table, list(map(board.label, board.tables[scope][:top])), out.width)
    yield Text("\n" + CROSS_LEGEND, "dim")


def _picture(board: Leaderboard, crossed: dict[str, Crosstable], top: int | None) -> Group:
    return Group(*_crosstables(board, crossed, top)) if crossed else drawing.draw(board, out.width, top)


def show(request: Request, form: str) -> None:
    board, crossed = _read(request, _earlier(request))
    if form == "table":
        out.print(_picture(board, crossed, request.top))
        return
    if board.progress.state != "finished":
        say(drawing.heading(board).plain)
    rows: list[dict[str, Any]] = [row for table in board.tables.values() for row in table[: request.top]]
    columns: Sequence[str] = list(rows[0]) if rows else COLUMNS
    if request.crosstable:
        shown, columns = {(row["game"], board.label(row)) for row in rows}, CROSS_COLUMNS
        rows = [
            dict(zip(CROSS_COLUMNS, (scope, *pair, *score, score.could_be_even), strict=True))
            for scope, table in crossed.items()
            for pair, score in table.scores.items()
            if all((scope, bot) in shown for bot in pair)
        ]
    writing.write(form, columns, rows)


def follow(request: Request) -> None:
    with Live(
        console=out, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
    ) as live:
        shown, earlier = None, _earlier(request)
        while True:
            began = time.process_time()
            board, crossed = _read(request, earlier)
            if board.progress.state != "running":
                break
            if out.is_interactive:
                # What does not fit the screen cannot be redrawn, so a large field shows its last table only.
                tall = len(board.rows) + 5 * len(board.tables) + 4 > out.height
                tables = dict(list(board.tables.items())[-1 if tall else 0 :])
                top = request.top or max(out.height - 10, 3)
                crossed = {scope: table for scope, table in crossed.items() if scope in tables}
                live.update(_picture(replace(board, tables=tables), crossed, top), refresh=True)
            elif board.progress != shown:
                out.print(_picture(board, crossed, request.top), "")
            shown = board.progress
            time.sleep(max(1.0, 50 * (time.process_time() - began)))  # At most 2% of one core.
    out.print(_picture(board, crossed, request.top))
