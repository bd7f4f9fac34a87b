"""`arena leaderboard`: shows the standings or the crosstable, once or while a league runs."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Group

from arena.analysis.analyzer import GameAnalyzer
from arena.analysis.stored_luck import fill_in_luck, unmeasured_blocks
from arena.cli import params
from arena.cli.progress import analyzer_with_progress
from arena.cli.render import data
from arena.cli.render.crosstable import draw_crosstables
from arena.cli.render.leaderboard import draw_leaderboard, draw_main_table, heading
from arena.cli.terminal import live_display, out, say
from arena.errors import InputError, MachineError
from arena.league.stored import StoredLeague, read_league
from arena.reports.crosstable import CrosstableReport, add_adjusted_scores, build_crosstables
from arena.reports.leaderboard import title_of
from arena.standings.leaderboard import COLUMNS, Leaderboard, add_movement
from arena.store import folders
from arena.store.outcomes import OVERALL
from arena.store.reader import Store
from arena.store.writer import adding_luck

Report = Leaderboard | CrosstableReport
UPGRADED = "The league is upgraded so that it can store luck. An older arena can no longer open it."


class BoardFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


def command(
    name: params.League = None,
    game: params.OnlyGame = None,
    output: Annotated[
        BoardFormat, typer.Option("--format", case_sensitive=False, help="The output format.")
    ] = BoardFormat.TABLE,
    watch: Annotated[bool, typer.Option("--watch", help="Follow a running league until it stops.")] = False,
    crosstable: Annotated[bool, typer.Option("--crosstable", help="Show every pair's score.")] = False,
    luck: Annotated[
        bool, typer.Option("--luck", help="Take the luck out of the ratings or the crosstable.")
    ] = False,
    workers: params.Workers = None,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Show movement since that league.", autocompletion=params.complete_league
        ),
    ] = None,
    top: Annotated[int | None, params.number("Show only the best N bots.")] = None,
    night: Annotated[int | None, params.number("Show the standings after that night.")] = None,
    all_versions: Annotated[bool, typer.Option("--all-versions", help="Rank replaced versions too.")] = False,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    if watch and output is not BoardFormat.TABLE:
        raise InputError("--watch draws a table. Leave out --format, or --watch.")
    if luck and watch:
        raise InputError('--luck cannot follow a league. Leave out --watch, or run it with rate_by = "adjusted".')

    adjusts_ratings = luck and not crosstable
    folder = folders.find(results, name)
    if adjusts_ratings:
        with read_league(folder) as league:
            league.leaderboard(game, night, all_versions)  # Refuse a wrong argument before anything is changed.

    def open_league(folder: Path) -> AbstractContextManager[StoredLeague]:
        return _read_adjusted(folder, workers) if adjusts_ratings else read_league(folder)

    earlier = None
    if since:
        with open_league(folders.find(results, since)) as league:
            earlier = league.leaderboard()
    if adjusts_ratings:
        _save_luck(folder, workers)

    def read() -> Report:
        with open_league(folder) as league:
            board = league.leaderboard(game, night, all_versions)
            if earlier:
                add_movement(board.tables, earlier.tables, tests_significance=False)
            if not crosstable:
                return board
            report = build_crosstables(league, board)
            return _with_luck(report, league.store, workers, top) if luck else report

    if watch:
        _watch(read, top)
    elif output is BoardFormat.TABLE:
        out.print(_draw(read(), top))
    else:
        _write_data(read(), output, top)


def _save_luck(folder: Path, workers: int | None) -> None:
    """Measure any missing luck, and save it if the league can be written."""
    with read_league(folder) as league:
        if not unmeasured_blocks(GameAnalyzer(league.with_adjusted_ratings().store)):
            return
    try:
        with adding_luck(folder, on_upgrade=lambda: say(UPGRADED)) as writer:
            _fill_in_luck(writer, workers)
    except MachineError as error:
        say(f"The luck is measured without being saved, because {error}")


@contextmanager
def _read_adjusted(folder: Path, workers: int | None) -> Iterator[StoredLeague]:
    """Open a league with adjusted ratings. Any missing luck is measured first, and kept only in memory."""
    with read_league(folder) as league:
        league.require_all_games("--luck")
        _fill_in_luck(league.store, workers)
        yield league.with_adjusted_ratings()


def _fill_in_luck(store: Store, workers: int | None) -> None:
    with analyzer_with_progress(store, workers) as analyzer:
        fill_in_luck(analyzer, unmeasured_blocks(analyzer))


def _with_luck(report: CrosstableReport, store: Store, workers: int | None, top: int | None) -> CrosstableReport:
    with analyzer_with_progress(store, workers) as analyzer:
        report = add_adjusted_scores(report, analyzer, top)
    unadjusted = [scope for scope, table in report.tables.items() if table.adjusted is None]
    if missing := [title_of(scope) for scope in unadjusted if scope != OVERALL]:
        say(f"No luck is taken out of {' or '.join(missing)}: it has no evaluation, or no game to show.")
    return report


def _board_of(report: Report) -> Leaderboard:
    return report.board if isinstance(report, CrosstableReport) else report


def _draw(report: Report, top: int | None) -> Group:
    if isinstance(report, CrosstableReport) and report.tables:
        return draw_crosstables(report, out.width, top)
    return draw_leaderboard(_board_of(report), out.width, top)


def _write_data(report: Report, output: BoardFormat, top: int | None) -> None:
    board = _board_of(report)
    if board.progress.state != "finished":
        say(heading(board).plain)
    if isinstance(report, CrosstableReport):
        data.write_rows(output, report.columns, list(report.to_dicts(top)))
    else:
        rows = [row.to_dict() for table in board.tables.values() for row in table[:top]]
        data.write_rows(output, list(rows[0]) if rows else COLUMNS, rows)


def _draw_to_fit(report: Report, top: int | None) -> Group:
    """A picture that is taller than the terminal cannot be redrawn, so shorten it."""
    board, whole = _board_of(report), _draw(report, top)
    if not board.shown_tables or len(out.render_lines(whole)) <= out.height:
        return whole
    if not isinstance(report, CrosstableReport):
        return draw_main_table(board, out.width, out.height, top)
    main = board.with_changes(tables={board.main_scope: board.tables[board.main_scope]})
    return _draw(replace(report, board=main), top or max(out.height - 10, 3))


def _watch(read: Callable[[], Report], top: int | None) -> None:
    with live_display(out) as live:
        last_shown = None
        while True:
            began = time.process_time()
            report = read()
            progress = _board_of(report).progress
            if progress.state != "running":
                break
            if out.is_interactive:
                live.update(_draw_to_fit(report, top), refresh=True)
            elif progress != last_shown:
                out.print(_draw(report, top), "")
            last_shown = progress
            time.sleep(max(1.0, 50 * (time.process_time() - began)))  # Use at most 2% of one core.
    out.print(_draw(report, top))
