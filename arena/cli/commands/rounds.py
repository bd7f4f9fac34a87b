"""`arena rounds`."""

from pathlib import Path

from rich.console import Group

from arena.cli.render import data
from arena.cli.render.leaderboard import title_line
from arena.cli.render.rounds import draw
from arena.cli.terminal import out
from arena.reports.rounds import rounds
from arena.store.reader import reading


def show(folder: Path, as_json: bool) -> None:
    with reading(folder) as store:
        report, heading = rounds(store), title_line(store.name, store.settings.format, store.progress())
    if as_json:
        data.write_json([meeting._asdict() for meeting in report.meetings])
    else:
        out.print(Group(heading, *draw(report, out.width)))
