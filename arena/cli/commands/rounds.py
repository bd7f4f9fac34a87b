"""`arena rounds`."""

from pathlib import Path

from rich.console import Group

from arena.cli import writing
from arena.cli.drawing.leaderboard import title_line
from arena.cli.drawing.rounds import draw
from arena.cli.terminal import out
from arena.league.reports.rounds import rounds
from arena.store.reader import reading


def show(folder: Path, as_json: bool) -> None:
    with reading(folder) as store:
        report, heading = rounds(store), title_line(store.name, store.settings.format, store.progress())
    if as_json:
        writing.write_json([meeting._asdict() for meeting in report.meetings])
    else:
        out.print(Group(heading, *draw(report, out.width)))
