"""`arena leaderboard`: once in any format, or again and again."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rich.console import Group, RenderableType
from rich.live import Live
from rich.text import Text

from arena.analysis.scores import adjusted_scores
from arena.cli.appraising import appraising
from arena.cli.render import crosstable as heat_map
from arena.cli.render import data
from arena.cli.render import leaderboard as drawing
from arena.cli.terminal import out, say
from arena.reports import night_table
from arena.reports.leaderboard import leaderboard
from arena.reports.pairs import crosstables_of, games_among
from arena.reports.words import title_of
from arena.standings.leaderboard import COLUMNS, Leaderboard, add_movement
from arena.stats.crosstable import Crosstable
from arena.store.outcomes import OVERALL
from arena.store.reader import Store, reading

CROSS_COLUMNS = ("game", "bot", "opponent", "score", "low", "high", "deals", "within_noise")
ADJUSTED_COLUMNS = ("adjusted", "adjusted_low", "adjusted_high")


@dataclass(frozen=True)
class Request:
    folder: Path
    game: str | None
    crosstable: bool
    earlier: Path | None
    top: int | None
    night: int | None
    all_versions: bool
    with_luck: bool = False
    workers: int | None = None


def _earlier(request: Request) -> Leaderboard | None:
    if not request.earlier:
        return None
    with reading(request.earlier) as store:
        return leaderboard(store)


def _read(request: Request, earlier: Leaderboard | None) -> tuple[Leaderboard, dict[str, Crosstable]]:
    with reading(request.folder) as store:
        if request.crosstable:
            store.insist_that_it_is_whole("--crosstable")
        if store.night() or request.night or request.all_versions:
            board = night_table.chosen(store, request.night, request.game, request.all_versions)
        else:
            board = leaderboard(store, request.game)
        crossed = _crossed(request, store, board) if request.crosstable else {}
    if earlier:
        add_movement(board, earlier)
    return board, crossed


def _crossed(request: Request, store: Store, board: Leaderboard) -> dict[str, Crosstable]:
    crossed = crosstables_of(store, board, [scope for scope, rows in board.tables.items() if rows])
    if not request.with_luck or not crossed:
        return crossed
    shown = {board.label(row) for rows in board.tables.values() for row in rows[: request.top]}
    wanted = games_among(store, board).of(OVERALL if OVERALL in crossed else next(iter(crossed)))
    with appraising(store, request.workers) as appraiser:
        adjusted = adjusted_scores(appraiser, wanted.where(wanted.with_two_of(shown)))
    if lacking := [title_of(scope) for scope in crossed if scope not in adjusted and scope != OVERALL]:
        say(f"No luck is taken out of {' or '.join(lacking)}: it has no evaluation, or no game to show.")
    return {scope: replace(table, adjusted=adjusted.get(scope)) for scope, table in crossed.items()}


def _crosstables(board: Leaderboard, crossed: dict[str, Crosstable], top: int | None) -> Iterator[RenderableType]:
    yield drawing.heading(board)
    for scope, rows in board.shown.items():
        yield Text("\n" + title_of(scope), "bold")
        table, bots = crossed[scope], list(map(board.label, rows[:top]))
        yield from heat_map.draw(table, bots, out.width)
        if table.adjusted:
            yield Text(f"\n{title_of(scope)}, with the luck taken out", "bold")
            yield from heat_map.draw(Crosstable(table.adjusted, []), bots, out.width)
    yield Text("\n" + heat_map.LEGEND, "dim")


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
    if request.with_luck:
        columns = (*CROSS_COLUMNS, *ADJUSTED_COLUMNS)
        for row in rows:
            estimate = (crossed[row["game"]].adjusted or {}).get((row["bot"], row["opponent"]), (None,) * 3)
            row.update(zip(ADJUSTED_COLUMNS, estimate, strict=False))
    data.write(form, columns, rows)


def _fitted(board: Leaderboard, crossed: dict[str, Crosstable], top: int | None) -> Group:
    """What does not fit the screen cannot be redrawn."""
    whole = _picture(board, crossed, top)
    if not board.shown or len(out.render_lines(whole)) <= out.height:
        return whole
    if not crossed:
        return drawing.at_a_glance(board, out.width, out.height, top)
    main = replace(board, tables={board.main: board.tables[board.main]})
    return _picture(main, crossed, top or max(out.height - 10, 3))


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
                live.update(_fitted(board, crossed, request.top), refresh=True)
            elif board.progress != shown:
                out.print(_picture(board, crossed, request.top), "")
            shown = board.progress
            time.sleep(max(1.0, 50 * (time.process_time() - began)))  # At most 2% of one core.
    out.print(_picture(board, crossed, request.top))
